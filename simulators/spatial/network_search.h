#pragma once

#include "simulators/spatial/setup/network_plan.h"

namespace accelscope::spatial {

/// Runs the scheduler on every task that has no given schedule, in parallel, and publishes the best so far. It returns
/// why the run is infeasible, or nothing if every task then has a schedule.
[[nodiscard]] std::string searchNetwork(NetworkPlan& plan, RunContext& context);

} // namespace accelscope::spatial
