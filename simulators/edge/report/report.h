#pragma once

#include "core/model/result.h"
#include "core/model/run_context.h"
#include "simulators/edge/analysis/slice.h"

namespace accelscope::edge {

/// The slice's measurements, and the workload's predicted latency on each of its series.
[[nodiscard]] Result report(const Evidence& evidence, const Slice& slice, const Model& workload, std::size_t maxRows,
                            RunContext& context);

} // namespace accelscope::edge
