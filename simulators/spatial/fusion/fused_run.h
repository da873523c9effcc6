#pragma once

#include "simulators/spatial/fusion/settings.h"
#include "simulators/spatial/setup/network_plan.h"

namespace accelscope::spatial::fusion {

/// Runs the network with its vector unit and its groups, and publishes the best so far. `plan` has a valid schedule for
/// each layer on its own, and `unfused` is its result.
[[nodiscard]] Result runFused(const NetworkPlan& plan, const Result& unfused, const Settings& settings,
                              RunContext& context);

} // namespace accelscope::spatial::fusion
