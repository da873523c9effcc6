#include "core/base/collections.h"
#include "core/base/units.h"
#include "simulators/spatial/report/machine.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

/// The longest that the transfers of any level take, apart from one.
double slowestTransfer(const Cost& cost, std::optional<std::size_t> apartFrom)
{
    std::int64_t cycles = 0;
    for (std::size_t level = 0; level < cost.levels.size(); ++level) {
        cycles = level == apartFrom ? cycles : std::max(cycles, cost.levels[level].transferCycles);
    }
    return static_cast<double>(cycles);
}

} // namespace

// The parts work at once, so the slowest sets the time. A level's bandwidth is charged what it adds to the MAC units'.
std::vector<CostShare> sharesOf(const NetworkPlan& plan, const Task& task, const Cost& cost, std::int64_t repeats,
                                const std::vector<EnergyRow>& energy, const MachineReport& report)
{
    const Architecture& architecture = plan.config.hardware.architecture;
    const double cycleNs = static_cast<double>(repeats) * nsPerUs / plan.config.clockMhz;
    const auto cycles = static_cast<double>(cost.cycles);
    const auto computing = static_cast<double>(cost.computeCycles);
    const double useful = std::min(
        static_cast<double>(task.timedMacs(cost)) / static_cast<double>(architecture.arithmetic.instances), computing);
    const auto inMacs = [&](const char* cause, double own) {
        return CostShare{cause,
                         report.indexOf(architecture.arithmetic.name),
                         {},
                         own * cycleNs,
                         std::clamp(cycles - slowestTransfer(cost, std::nullopt), 0.0, own) * cycleNs};
    };
    std::vector<CostShare> shares{inMacs("Compute", useful), inMacs("Unused units", computing - useful)};
    const auto onVectors = static_cast<double>(task.execution != nullptr ? task.execution->vectorCycles : 0);
    if (plan.vectorUnit) {
        shares.push_back(inMacs("Vector unit", onVectors));
        shares.back().block = report.indexOf(plan.vectorUnit->name);
    }
    if (const std::optional<std::size_t> level = cost.limitingLevel) {
        const std::string& name = architecture.levels[*level].name;
        const auto wordsOf = [&](Tensor tensor) {
            const TensorCost& words = cost.levels[*level].tensors[tensor];
            return std::pair(tensorNames[tensor], static_cast<double>(words.reads + words.fills + words.updates));
        };
        addByTensor(shares,
                    {name + " bandwidth",
                     report.indexOf(name),
                     {},
                     (cycles - computing - onVectors) * cycleNs,
                     std::max(cycles - std::max(computing + onVectors, slowestTransfer(cost, level)), 0.0) * cycleNs},
                    {wordsOf(allTensors[0]), wordsOf(allTensors[1]), wordsOf(allTensors[2])});
    }
    const Level& top = architecture.levels.back();
    for (const EnergyRow& row : energy) {
        const std::string& what = row.tensor.text();
        const char* accesses = top.isDram() && row.level.text() == top.name ? "DRAM accesses" : "On-chip accesses";
        shares.push_back(accelscope::contains(tensorNames, what)
                             ? CostShare{.cause = accesses, .tensor = what, .energyPj = row.energyPj}
                             : CostShare{.cause = what, .energyPj = row.energyPj});
    }
    return shares;
}

} // namespace accelscope::spatial
