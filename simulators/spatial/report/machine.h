#pragma once

#include "simulators/shared/machine/machine_report.h"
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

/// The same for one layer, which runs the task's nest so many times.
[[nodiscard]] MachineAccount accountFor(const NetworkPlan& plan, const Task& task, const Cost& cost,
                                        std::int64_t repeats);

/// What that layer's time and energy go to. `energy` is from its account.
[[nodiscard]] std::vector<CostShare> sharesOf(const NetworkPlan& plan, const Task& task, const Cost& cost,
                                              std::int64_t repeats, const std::vector<EnergyRow>& energy,
                                              const MachineReport& report);

/// The parts of a machine that cannot run, with a flow wherever the constraints would send a tensor.
[[nodiscard]] Ledger idleLedger(const Config& config);

/// Adds what the machine does in each layer to the details of a result that has its tables.
void addMachineDetails(const NetworkPlan& plan, std::span<const Cost> costs, Result& result);

} // namespace accelscope::spatial
