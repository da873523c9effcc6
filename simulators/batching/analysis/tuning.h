#pragma once

#include "simulators/batching/engine/engine.h"

// Any number among a policy's parameters may be given as "best". These searches then find its value, so that policies
// are compared at their own best. They try the requests of a seed that no run has, or else the trace that is played.
namespace accelscope::batching {

struct Tuned {
    RunSpec spec;                        ///< with a value in place of each "best"
    std::optional<std::string> settings; ///< those values as a user would type them; empty if none was "best"
};

/// Tunes for the run's own load, and for its Config::objective.
[[nodiscard]] Tuned tuneForRun(const System& system);

/// Tunes for the highest load within the latency target.
[[nodiscard]] Tuned tuneForMaxLoad(const System& system);

} // namespace accelscope::batching
