#pragma once

#include "simulators/spatial/fusion/search/stage_cost.h"

// From the counts of a stage's members to their cycles and energy.
namespace accelscope::spatial::fusion {

/// Rounds to the nearest, and throws InputError past 2^62.
[[nodiscard]] std::int64_t wholeCount(double count);

/// The vector unit's leakage and clock in one cycle.
[[nodiscard]] double vectorStandbyPj(const Site& site);

/// Sets the cycles that each level needs, and the energy of MACs and accesses. `whole` is the layer's own nest, from
/// which a DRAM device's runs and strides follow.
void priceCounts(const Site& site, const Problem& whole, MemberCost& member);

/// The members' cycles on chip add up, and the vector unit works while the array waits. DRAM works beside them all, so
/// it bounds only their sum. Adds the energy of the vector unit, and of the cycles that the members' costs lack.
void setPace(const Site& site, StageCost& stage);

} // namespace accelscope::spatial::fusion
