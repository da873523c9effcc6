#pragma once

#include "simulators/shared/machine/hardware_parameters.h"
#include "simulators/spatial/search/scheduler.h"
#include "simulators/spatial/setup/given_mappings.h"
#include "simulators/spatial/setup/sparsity_config.h"
#include "simulators/spatial/timeloop/architecture_reader.h"

namespace accelscope::spatial {

struct SearchConfig {
    const Scheduler* scheduler = nullptr; ///< null if no layer is left to a scheduler
    Objective objective = Objective::Latency;
    std::int64_t steps = 1; ///< for each layer
    double seconds = 0;     ///< for each layer; 0 for no limit
    std::uint64_t seed = 1;
    RunSpec spec;         ///< the scheduler reads its own parameters from it
    std::string cacheKey; ///< runs with the same key share the search of a layer; if it is empty, none do
};

/// A run depends on nothing but this.
struct Config {
    Hardware hardware; ///< scaled and costed; its constraints include the user's
    Dram dram;
    double clockMhz = 1000;
    bool wantsLinks = false;
    bool wantsRemainders = false; ///< in searches and edits; a given schedule may always have them
    std::shared_ptr<const Network> network;
    GivenMappings mappings;
    SearchConfig search;
    SparsityConfig sparsity;
    std::string obstacle; ///< why the parameters cannot go together; if there is a reason, the rest may be unset

    [[nodiscard]] bool isSearched() const { return search.scheduler != nullptr; }
    [[nodiscard]] bool hasLinks() const { return wantsLinks && !isSearched(); }
};

/// Only this function, with hardwareOf, reads the simulator's parameters.
[[nodiscard]] Config configOf(const RunSpec& spec, RunContext& context);

} // namespace accelscope::spatial
