#pragma once

#include "app/cluster/job_array.h"
#include "app/cluster/work_folder.h"

#include <functional>

namespace accelscope::cluster {

struct ArrayProgress {
    std::int64_t runsStored = 0;
    std::int64_t runs = 0;
    std::int64_t waiting = 0; ///< this and the next three count tasks
    std::int64_t running = 0;
    std::int64_t finished = 0;
    std::int64_t failed = 0;
    std::string reason; ///< why a task waits, in Slurm's word
};

struct ArrayObserver {
    std::function<void(const std::string&)> told;
    std::function<void(const ArrayProgress&)> progress;
};

struct Submission {
    std::string program;
    std::vector<std::string> options; ///< of sbatch
    std::int64_t mostRunning = 0;     ///< how many tasks may run at once; 0 for any number
};

/// Submits, once each, the plan's tasks that are neither finished nor in the queue, and follows all to their ends. If
/// any failed, it then throws, quoting their logs. If `cancel` is set, it cancels them and returns early.
ArrayProgress supervise(JobArray& array, WorkFolder& folder, const Plan& plan, const Submission& submission,
                        const ArrayObserver& observer, const std::atomic<bool>& cancel);

} // namespace accelscope::cluster
