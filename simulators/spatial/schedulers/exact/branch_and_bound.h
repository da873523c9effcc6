#pragma once

#include "simulators/spatial/schedulers/exact/inner_tables.h"

namespace accelscope::spatial {

/// Searches from the outermost level inwards, best bound first, and takes its lower bounds from the tables. It raises
/// the search's bound as it goes, and returns true if it has explored every branch that the threshold admits.
[[nodiscard]] bool branchAndBound(StepBudget& budget, const TileLattice& lattice, const PruneThreshold& threshold,
                                  const InnerTables& tables);

} // namespace accelscope::spatial
