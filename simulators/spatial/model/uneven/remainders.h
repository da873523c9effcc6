#pragma once

#include "simulators/spatial/model/schedule.h"

// Timeloop's remainders, as in "P=4,3". A loop takes its last bound only when every outer loop of its dimension is in
// its last turn. That is the same as skipping the iterations that lie past the dimension's end, so a schedule holds
// only the full bounds, and the last ones follow from the layer.
namespace accelscope::spatial {

[[nodiscard]] inline bool isUneven(const Schedule& schedule)
{
    return schedule.back().uneven != 0;
}

/// Drops the turns that would never run from each dimension's outermost loops, and marks the dimensions whose factors
/// still multiply to more than their size.
void cutToSize(Schedule& schedule, const Problem& problem, Mask dimensions = everyDimension);

/// The same loops, each with its last bound in place of its factor.
[[nodiscard]] Schedule lastBoundsOf(const Schedule& schedule, const Problem& problem);

/// Counts the iterations of a dimension under these full and last bounds. It stops counting far above any layer's size.
[[nodiscard]] std::int64_t coveredSize(const Schedule& schedule, const Schedule& lastBounds, Dimension dimension);

} // namespace accelscope::spatial
