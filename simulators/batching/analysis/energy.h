#pragma once

#include "simulators/batching/engine/engine.h"

namespace accelscope::batching {

struct EnergyPart {
    const char* component = "";
    double pj = 0;
    double requests = 1;
};

[[nodiscard]] ByComponent eventsOf(const CostModel& costs, const Outcome& outcome);
[[nodiscard]] std::vector<EnergyPart> energyParts(const CostModel& costs, const Outcome& outcome);

} // namespace accelscope::batching
