#pragma once

#include "core/model/result.h"
#include "simulators/edge/analysis/slice.h"

// The tables of what was measured. The descriptor explains their columns.
namespace accelscope::edge {

/// Lists the first `maxRows`, but judges the Pareto front among all.
[[nodiscard]] Table measurementsTable(const Evidence& evidence, const Slice& slice, std::size_t maxRows);
[[nodiscard]] Table scoresTable(const Evidence& evidence, const Slice& slice);
[[nodiscard]] Table speedupsTable(const Evidence& evidence, const Slice& slice);
[[nodiscard]] Table scalingTable(const Evidence& evidence, const Slice& slice);

} // namespace accelscope::edge
