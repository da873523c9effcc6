#pragma once

#include "simulators/shared/machine/ledger.h"
#include "simulators/spatial/report/tables.h"
#include "simulators/spatial/setup/network_plan.h"

namespace accelscope::spatial {

/// What the parts of the machine do over the whole network.
struct MachineAccount {
    Ledger ledger;
    std::vector<EnergyRow> energy; ///< the same energy by level and tensor, with the leakage apart
};

/// `costs` has a valid cost for each task.
[[nodiscard]] MachineAccount accountFor(const NetworkPlan& plan, std::span<const Cost> costs);

} // namespace accelscope::spatial
