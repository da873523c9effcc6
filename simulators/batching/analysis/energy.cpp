#include "simulators/batching/analysis/energy.h"

namespace accelscope::batching {

ByComponent eventsOf(const CostModel& costs, const Passes& passes, std::int64_t runNs)
{
    using enum Component;
    const auto real = [](std::int64_t count) { return static_cast<double>(count); };
    ByComponent events;
    events[Static] = real(runNs);
    events[Compute] = events[Operands] = events[Activations] =
        real(costs.poweredSteps(passes.steps, passes.usefulSteps, passes.paddingSteps));
    events[HeldWeights] = events[StreamedWeights] = real(passes.steps);
    events[Spills] = events[SpillsOnChip] = passes.busy.spilledBytes;
    events[Loads] = costs.loadsWeights ? real(passes.count) : 0;
    events[State] = 2 * real(passes.splits);
    return events;
}

Ledger ledgerOf(const CostModel& costs, const Outcome& outcome)
{
    std::vector<MachineEvents> stages{{&costs.machine, eventsOf(costs, outcome.stack, outcome.endNs)}};
    if (costs.decoder) {
        stages.push_back({&costs.decoder->machine, eventsOf(*costs.decoder, outcome.decoder, 0)});
    }
    return ledgerOf(stages);
}

std::vector<EnergyPart> energyParts(const CostModel& costs, const Outcome& outcome)
{
    using enum Component;
    const CostModel& decoder = costs.decoder ? *costs.decoder : costs; // without one, there are no such passes
    const ByComponent inStack = eventsOf(costs, outcome.stack, outcome.endNs);
    const ByComponent inDecoder = eventsOf(decoder, outcome.decoder, 0);
    const auto pj = [&](Component part) {
        return inStack[part] * costs.pjPerEvent[part] + inDecoder[part] * decoder.pjPerEvent[part];
    };
    const auto requests = static_cast<double>(outcome.latenciesNs.size());
    return {{"static", pj(Static), requests},
            {"compute", pj(Compute), requests},
            {"lanes", pj(Operands) + pj(SpillsOnChip), requests},
            {"sram", pj(HeldWeights), requests},
            {"dram", pj(StreamedWeights) + pj(Activations) + pj(Spills), requests},
            {"weight_loads", pj(Loads), requests},
            {"state", pj(State), requests}};
}

} // namespace accelscope::batching
