#pragma once

#include "simulators/spatial/setup/network_plan.h"

namespace accelscope::spatial {

/// Costs each task's schedule, and adds them up over the network. If one is invalid, the
/// result is infeasible.
[[nodiscard]] Result report(const NetworkPlan& plan, bool wantsDetails);

} // namespace accelscope::spatial
