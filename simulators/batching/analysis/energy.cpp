#include "simulators/batching/analysis/energy.h"

namespace accelscope::batching {

std::vector<EnergyPart> energyParts(const CostModel& costs, const Outcome& outcome)
{
    const auto real = [](std::int64_t count) { return static_cast<double>(count); };
    const EventEnergies& each = costs.energies;
    const double requests = real(std::ssize(outcome.latenciesNs));
    const double steps = real(outcome.steps);
    const double idleSteps = steps * costs.lanes - real(outcome.usefulSteps + outcome.paddingSteps);
    const double powered = real(outcome.usefulSteps) + (costs.gatesPadding ? 0 : real(outcome.paddingSteps)) +
                           (costs.gatesIdleLanes ? 0 : idleSteps);
    return {{"static", costs.staticPj(real(outcome.endNs)), requests},
            {"compute", powered * each.laneComputePj, requests},
            {"lanes", powered * each.laneOperandPj, requests},
            {"sram", steps * each.stepSramPj, requests},
            {"dram", steps * each.stepDramPj + powered * each.laneDramPj, requests},
            {"weight_loads", real(outcome.passes) * each.loadPj, requests},
            {"state", 2 * real(outcome.splits) * each.statePj, requests}};
}

} // namespace accelscope::batching
