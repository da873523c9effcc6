#pragma once

#include "simulators/systolic/network/network_cost.h"
#include "simulators/systolic/systolic_config.h"

namespace accelscope::systolic {

[[nodiscard]] std::vector<Metric> declareMetrics();
[[nodiscard]] std::vector<TableDeclaration> declareTables();
[[nodiscard]] Result report(const Config& config, const NetworkCost& cost);

} // namespace accelscope::systolic
