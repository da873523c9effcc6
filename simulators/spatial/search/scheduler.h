#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_spec.h"
#include "simulators/spatial/search/search.h"

namespace accelscope::spatial {

/// A way to find a good schedule. docs/new-scheduler.md shows how to add one.
struct Scheduler {
    std::string name; ///< the value of the `scheduler` parameter
    std::string label;
    std::string help;
    std::int64_t defaultSteps = 1; ///< for each layer
    bool usesChance = true;        ///< false if the seed and the budget make no difference to it

    /// Offers schedules to the search until that is over, or there is nothing more to try. It runs on several layers at
    /// once, so it keeps no state outside the call. It may not read a clock: then a search limited by seconds replays
    /// by steps. `spec` has its own parameters.
    std::function<void(Search& search, const RunSpec& spec)> run;

    /// Its own, which apply only when it is chosen. Schedulers share those of one name: the first in the list declares
    /// it, and a later one may only give it another default.
    std::vector<Parameter> parameters;
    /// Whether this run hands Search::lesson from layer to layer. If this is empty, no run does.
    std::function<bool(const RunSpec& spec)> passesLessons;
    /// Adds a layer's rows to the table `space`, for a scheduler that cuts its space down. It may be empty.
    std::function<void(const SearchSpace& space, Objective objective, const std::string& layer, Table& sizes)>
        measureSpace;
};

[[nodiscard]] const std::vector<Scheduler>& allSchedulers();

/// Throws std::logic_error if there is none.
[[nodiscard]] const Scheduler& schedulerNamed(std::string_view name);

} // namespace accelscope::spatial
