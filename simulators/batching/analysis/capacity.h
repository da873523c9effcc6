#pragma once

#include "simulators/batching/engine/engine.h"

namespace accelscope::batching {

/// The policy's capacity in requests a second, if the run's load is above it. Capacity is the throughput with a long
/// queue, simulated apart, so the verdict does not depend on how long the run is. Not for saturated arrivals.
[[nodiscard]] std::optional<double> exceededCapacityRps(const System& system, const Requests& requests,
                                                        const Outcome& outcome);

/// The highest load below capacity at which the 99th percentile is within the target, to 1%; or 0 if there is none.
/// It bisects, with the run's own requests arriving faster or slower. Saturated arrivals become Poisson.
[[nodiscard]] double highestLoadRps(const System& system);

} // namespace accelscope::batching
