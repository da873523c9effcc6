#pragma once

#include "simulators/batching/engine/engine.h"

namespace accelscope::batching {

/// Gives the policy's capacity in requests a second, if the run's load is above it and the run is not saturated.
/// Capacity is the throughput with a long queue, simulated apart, so the verdict does not depend on the run's length.
[[nodiscard]] std::optional<double> exceededCapacityRps(const System& system, const Requests& requests,
                                                        const Outcome& outcome);

/// Finds the highest load at which the 99th percentile is within the target, with the run's own requests arriving
/// faster or slower. Saturated arrivals become Poisson.
[[nodiscard]] double maxLoadRps(const System& system);

} // namespace accelscope::batching
