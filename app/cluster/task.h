#pragma once

#include "app/workbench/execution.h"

namespace accelscope::cluster {

/// Computes one task's share of the plan in a work folder, on the CPUs that Slurm gave it, into a database of its own.
/// What an earlier attempt stored there is reused.
ExecutionOutcome runTask(const std::string& folderPath, std::int64_t task, const Catalog& catalog,
                         const std::atomic<bool>* cancel);

/// The number of threads that runTask computes on.
[[nodiscard]] int grantedCpus();

} // namespace accelscope::cluster
