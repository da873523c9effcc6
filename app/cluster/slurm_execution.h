#pragma once

#include "app/cluster/supervisor.h"
#include "app/workbench/execution.h"

namespace accelscope::cluster {

struct SlurmOptions {
    std::int64_t tasks = 0; ///< 0 chooses a number
    std::string workFolder; ///< one that the nodes share; if empty, beside the database
    Submission submission;
};

/// Like execute(), but the runs that the database lacks are computed by a Slurm job array. The experiment is stored
/// once all are there. Until then the work lies in a folder named after the sweep, where the same call takes it up.
/// The request needs a way to cancel.
ExecutionOutcome executeOnSlurm(Database& database, const Catalog& catalog, ExecutionRequest request,
                                const SlurmOptions& options, const ArrayObserver& arrayObserver,
                                const ExecutionObserver& observer);

/// Computes one task's share of the plan in a work folder, on the CPUs that Slurm gave it, into a database of its own.
/// What an earlier attempt stored there is reused.
ExecutionOutcome runTask(const std::string& folderPath, std::int64_t task, const Catalog& catalog,
                         const std::atomic<bool>* cancel);

/// The number of threads that runTask computes on.
[[nodiscard]] int grantedCpus();

} // namespace accelscope::cluster
