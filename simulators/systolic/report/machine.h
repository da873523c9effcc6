#pragma once

#include "simulators/shared/machine/ledger.h"
#include "simulators/systolic/network/network_cost.h"
#include "simulators/systolic/systolic_config.h"

namespace accelscope::systolic {

/// The blocks and flows of a layer, or of the whole run.
[[nodiscard]] Ledger ledgerOf(const Accelerator& accelerator, const Chip& chip, const Cost& total);

/// Adds what the machine does in each layer to the details of a result that has its tables.
void addMachineDetails(const Config& config, const NetworkCost& cost, bool isAbridged, Result& result);

} // namespace accelscope::systolic
