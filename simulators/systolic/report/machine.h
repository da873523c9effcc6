#pragma once

#include "simulators/shared/machine/ledger.h"
#include "simulators/systolic/network/network_cost.h"

namespace accelscope::systolic {

/// The blocks and flows of the whole run.
[[nodiscard]] Ledger ledgerOf(const Accelerator& accelerator, const NetworkCost& cost);

} // namespace accelscope::systolic
