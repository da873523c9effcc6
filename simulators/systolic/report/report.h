#pragma once

#include "simulators/shared/array/network/network_cost.h"
#include "simulators/systolic/systolic_config.h"

namespace accelscope::systolic {

/// Adds the metrics and tables.
[[nodiscard]] Descriptor withResults(Descriptor descriptor);
/// Fills the metrics and tables.
[[nodiscard]] Result report(const Config& config, const NetworkCost& cost);

} // namespace accelscope::systolic
