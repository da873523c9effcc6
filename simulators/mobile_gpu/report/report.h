#pragma once

#include "simulators/mobile_gpu/report/comparison.h"
#include "simulators/shared/machine/ledger.h"

namespace accelscope {
struct Workload;
} // namespace accelscope

namespace accelscope::mobile_gpu {

[[nodiscard]] std::vector<Metric> declareMetrics();
[[nodiscard]] std::vector<TableDeclaration> declareTables();

/// Reports a run that flushes by `schedule`.
[[nodiscard]] Result report(const Config& config, const FlushComparison& comparison, const FlushSchedule& schedule);

[[nodiscard]] std::vector<Table> tablesOf(const Config& config, const FlushComparison& all,
                                          const FlushSchedule& schedule, const Latency& latency);

/// The phone, over one inference.
[[nodiscard]] Ledger ledgerOf(const Config& config, const Inference& inference, const FlushSchedule& schedule,
                              const Latency& latency);

/// The result has its timeline, whose tracks are the host's and the GPU's. A profile has no workload.
void addMachineDetails(const Config& config, const Workload* workload, const Inference& inference,
                       const FlushSchedule& schedule, Result& result);

/// Adds only what the run's time goes to.
void addAbridgedDetails(Result& result);

/// The planned flush points, as a value of `flush_after` and as code for an engine.
[[nodiscard]] std::vector<OutputFile> planFiles(const FlushComparison& comparison);

} // namespace accelscope::mobile_gpu
