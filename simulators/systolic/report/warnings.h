#pragma once

#include "simulators/shared/array/network/network_cost.h"
#include "simulators/systolic/systolic_config.h"

namespace accelscope::systolic {

/// Says what is not modelled, and where a setting makes the design slower than it need be. `configAt` gives the same
/// run at another batch, and is called only if a smaller batch might be faster.
[[nodiscard]] std::vector<std::string> warningsOf(const Config& config, const NetworkCost& cost,
                                                  const std::function<Config(std::int64_t batch)>& configAt,
                                                  const RunContext& context);

} // namespace accelscope::systolic
