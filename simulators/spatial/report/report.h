#pragma once

#include "simulators/spatial/setup/plan.h"

namespace accelscope::spatial {

/// Costs the schedules, one for each of the plan's tasks, and adds them up over the network. If one is invalid, the
/// result is infeasible.
[[nodiscard]] Result report(const NetworkPlan& plan, const std::vector<SearchOutcome>& outcomes, bool wantsDetails);

} // namespace accelscope::spatial
