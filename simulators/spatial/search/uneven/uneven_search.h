#pragma once

#include "simulators/spatial/search/search.h"

namespace accelscope::spatial {

/// What a search for uneven tiles needs of its run.
struct UnevenSetup {
    RunContext& context;
    std::string name; ///< of the layer's budget
    Objective objective = Objective::Latency;
    std::uint64_t seed = 1;
    std::int64_t steps = 1; ///< the most for each rounded-up layer
    double seconds = 0;     ///< likewise
    /// Binds the constraints to a rounded-up layer.
    std::function<SearchSpace(const Problem&)> spaceOf;
    std::function<void(Search&)> schedule;
};

/// Replaces a search's bounds, which hold among divisors, by one that holds for uneven schedules too.
void widenBound(SearchOutcome& outcome, const SearchSpace& space, Objective objective);

/// Goes on from a search among divisors, and returns nothing worse. It schedules a few rounded-up layers, cuts their
/// schedules to size, and then resizes the best one's tiles while that gains. Its steps follow those of `even`.
[[nodiscard]] SearchOutcome searchUnevenTiles(const SearchSpace& space, SearchOutcome even, const UnevenSetup& setup);

} // namespace accelscope::spatial
