#pragma once

#include "simulators/shared/array/network/network_ledger.h"
#include "simulators/systolic/systolic_config.h"

namespace accelscope::systolic {

/// Adds what the machine does in each layer to the details of a result that has its tables.
void addMachineDetails(const Config& config, const NetworkCost& cost, bool isAbridged, Result& result);

} // namespace accelscope::systolic
