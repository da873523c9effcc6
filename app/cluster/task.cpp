#include "app/cluster/task.h"

#include "app/cluster/work_folder.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::cluster {

int grantedCpus()
{
    // Not every cluster binds a task to its CPUs, so the affinity mask may show the whole node.
    constexpr std::int64_t mostThreads = 1024;
    const char* text = std::getenv("SLURM_CPUS_ON_NODE");
    return static_cast<int>(
        std::clamp<std::int64_t>(parseInteger(text != nullptr ? text : "").value_or(1), 1, mostThreads));
}

ExecutionOutcome runTask(const std::string& folderPath, std::int64_t task, const Catalog& catalog,
                         const std::atomic<bool>* cancel)
{
    using Clock = std::chrono::steady_clock;
    WorkFolder folder(folderPath);
    const Plan plan = folder.readPlan();
    if (task < 1 || task > plan.tasks) {
        throw InputError(fmt::format("there is no task {}: the plan has {}", task, plan.tasks));
    }
    TaskProgress reported = folder.progress(task);
    if (reported.experiment != 0) {
        // Slurm may start a finished task again, and the submitter may be reading its database.
        return {.experiment = reported.experiment, .isComplete = true, .runs = reported.runs, .reused = reported.runs};
    }

    std::int64_t dealt = 0;
    const ExecutionRequest request{.study = plan.study,
                                   .knownInputs = plan.inputs,
                                   .runner = {.jobs = grantedCpus(), .cancel = cancel},
                                   .takes = [&](std::int64_t place) {
                                       return plan.isWanted.at(static_cast<std::size_t>(place)) &&
                                              shardAt(dealt++, plan.tasks) == task;
                                   }};
    std::int64_t stored = 0;
    const Clock::time_point start = Clock::now();
    Clock::time_point due = start;
    const ExecutionObserver observer{
        .stored = [&](const std::vector<Run>& runs) { stored += static_cast<std::int64_t>(runs.size()); },
        .progress =
            [&](const std::vector<Run>& /*underWay*/, double /*done*/, std::int64_t /*total*/) {
                if (stored > reported.runs && Clock::now() >= due) {
                    reported.runs = stored;
                    folder.setProgress(task, reported);
                    due = Clock::now() + pauseAfter(Clock::now() - start);
                }
            }};
    ExecutionOutcome outcome;
    {
        Database database(folder.database(task));
        outcome = execute(database, catalog, request, observer);
    }
    folder.setProgress(task, {std::max(outcome.runs, reported.runs), outcome.isComplete ? outcome.experiment : 0});
    return outcome;
}

} // namespace accelscope::cluster
