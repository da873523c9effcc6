#pragma once

#include "simulators/shared/array/network/network_cost.h"
#include "simulators/shared/machine/ledger.h"

namespace accelscope::systolic {

/// The blocks and flows of a layer, or of the whole run.
[[nodiscard]] Ledger ledgerOf(const Accelerator& accelerator, const Chip& chip, const Cost& total);

} // namespace accelscope::systolic
