#include "simulators/batching/analysis/energy.h"

namespace accelscope::batching {

ByComponent eventsOf(const CostModel& costs, const Outcome& outcome)
{
    using enum Component;
    const auto real = [](std::int64_t count) { return static_cast<double>(count); };
    const double steps = real(outcome.steps);
    const double idleSteps = steps * costs.lanes - real(outcome.usefulSteps + outcome.paddingSteps);
    const double powered = real(outcome.usefulSteps) + (costs.gatesPadding ? 0 : real(outcome.paddingSteps)) +
                           (costs.gatesIdleLanes ? 0 : idleSteps);
    ByComponent events;
    events[Static] = real(outcome.endNs);
    events[Compute] = events[Operands] = events[Activations] = powered;
    events[HeldWeights] = events[StreamedWeights] = steps;
    events[Loads] = costs.loadsWeights ? real(outcome.passes) : 0;
    events[State] = 2 * real(outcome.splits);
    return events;
}

std::vector<EnergyPart> energyParts(const CostModel& costs, const Outcome& outcome)
{
    using enum Component;
    const ByComponent events = eventsOf(costs, outcome);
    const auto pj = [&](Component part) { return events[part] * costs.pjPerEvent[part]; };
    const auto requests = static_cast<double>(outcome.latenciesNs.size());
    return {{"static", pj(Static), requests},
            {"compute", pj(Compute), requests},
            {"lanes", pj(Operands), requests},
            {"sram", pj(HeldWeights), requests},
            {"dram", pj(StreamedWeights) + pj(Activations), requests},
            {"weight_loads", pj(Loads), requests},
            {"state", pj(State), requests}};
}

} // namespace accelscope::batching
