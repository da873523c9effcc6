#pragma once

#include "simulators/spatial/setup/plan.h"

namespace accelscope::spatial {

/// Runs the scheduler on every task that has no given schedule, in parallel, and publishes the best so far. Afterwards
/// either every task has a schedule, or the plan has an obstacle.
void searchNetwork(NetworkPlan& plan, const RunSpec& spec, RunContext& context);

} // namespace accelscope::spatial
