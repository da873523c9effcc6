#pragma once

#include "simulators/edge/edge_config.h"

namespace accelscope::edge {

[[nodiscard]] std::vector<Metric> declareMetrics();
[[nodiscard]] std::vector<TableDeclaration> declareTables();

/// Reports the slice's measurements, and the workload's predicted latency on each of its series.
[[nodiscard]] Result report(const Config& config, const Slice& slice, RunContext& context);

} // namespace accelscope::edge
