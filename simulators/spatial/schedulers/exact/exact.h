#pragma once

#include "simulators/spatial/schedulers/exact/step_budget.h"

namespace accelscope::spatial {

/// Finds the best schedule and proves it so, from whatever the search has found before. For latency it then finds the
/// least energy at that latency. It returns false if the budget or the memory ran out first.
bool proveOptimum(StepBudget& budget);

} // namespace accelscope::spatial
