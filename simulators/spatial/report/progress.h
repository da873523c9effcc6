#pragma once

#include "simulators/spatial/setup/network_plan.h"

namespace accelscope::spatial {

/// Adds the best so far, summed over the searched layers, against steps and (among the timings) against seconds. Both
/// are sampled at round numbers, so that runs with other seeds line up.
void addProgress(const NetworkPlan& plan, Result& result);

} // namespace accelscope::spatial
