#pragma once

#include "simulators/batching/engine/engine.h"

namespace accelscope::batching {

/// The metrics and tables that follow from an outcome alone.
[[nodiscard]] Result report(const CostModel& costs, const Outcome& outcome);

} // namespace accelscope::batching
