#pragma once

#include "core/base/random.h"
#include "simulators/spatial/search/objective.h"
#include "simulators/spatial/search/search_space.h"

namespace accelscope::testing {

struct Ranking {
    std::optional<spatial::Performance> best;
    /// The best of those that are strictly worse: the start from which a wrong bound most easily cuts the optimum.
    std::optional<spatial::Schedule> runnerUp;
};

/// Costs every factorisation, every order of every level's loops, every axis and every bypass, and ranks those that are
/// buildable and within the constraints. By objective.
[[nodiscard]] std::array<Ranking, 3> enumerateSchedules(const spatial::SearchSpace& space);

/// Fixes most bypasses, and with `limitsLoops` some factors, orders and axes too.
[[nodiscard]] spatial::Constraints someConstraints(Random& random, const spatial::Architecture& architecture,
                                                   bool limitsLoops);

} // namespace accelscope::testing
