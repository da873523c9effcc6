#pragma once

#include "simulators/spatial/schedulers/exact/core_tables.h"

namespace accelscope::spatial {

/// Branch and bound from the outermost level inwards, the most promising branch first, with the tables for its bounds.
/// It raises the search's bound as it goes. True if it has ruled out everything that the goal admits.
[[nodiscard]] bool branchAndBound(Effort& effort, const Lattice& lattice, const Goal& goal, const CoreTables& tables);

} // namespace accelscope::spatial
