#pragma once

#include "simulators/batching/engine/engine.h"

namespace accelscope::batching {

struct EnergyPart {
    const char* component = "";
    double pj = 0;
    double requests = 1;
};

/// `costs` are the stack's or the decoder's, and `runNs` the time for which static power is drawn.
[[nodiscard]] ByComponent eventsOf(const CostModel& costs, const Passes& passes, std::int64_t runNs);
[[nodiscard]] Ledger ledgerOf(const CostModel& costs, const Outcome& outcome);
[[nodiscard]] std::vector<EnergyPart> energyParts(const CostModel& costs, const Outcome& outcome);

} // namespace accelscope::batching
