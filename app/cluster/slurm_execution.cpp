#include "app/cluster/slurm_execution.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "database/shards.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace accelscope::cluster {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t nameDigits = 16;
constexpr const char* usualFolder = "accelscope-slurm";

/// What decides the study's own runs, so that a figure may be edited while they are under way.
Plan planFor(const Study& study, const Survey& found)
{
    Plan plan{.study = {.simulator = study.simulator,
                        .parameters = study.parameters,
                        .cases = study.cases,
                        .constraints = study.constraints,
                        .samplePoints = study.samplePoints,
                        .sampleSeed = study.sampleSeed},
              .inputs = found.inputs,
              .isWanted = found.isMissing};
    std::erase_if(plan.inputs, [](const auto& input) { return isInputKey(input.first); });
    return plan;
}

/// A plan leaves out what one database has, so it serves that database alone.
std::string folderFor(const Database& database, const Plan& plan, bool isFresh, const std::string& chosen)
{
    const fs::path file = fs::weakly_canonical(fs::absolute(database.path()));
    const std::string name =
        digestOf(fmt::format("{} {} {}", sweepDigest(plan.study, plan.inputs), isFresh, file.string()));
    const fs::path parent = chosen.empty() ? file.parent_path() / usualFolder : fs::path(chosen);
    return fs::weakly_canonical(fs::absolute(parent) / name.substr(0, nameDigits)).string();
}

std::int64_t chooseTasks(const JobArray& array, std::int64_t asked, std::int64_t runs)
{
    constexpr std::int64_t usualTasks = 100; // few sites refuse a user so many queued jobs
    const std::int64_t most = array.mostTasks();
    if (most < 1) {
        throw std::runtime_error("this cluster has job arrays turned off. Submit shards yourself: see --shard");
    }
    if (std::min(asked, runs) > most) {
        throw InputError::inParameter(
            "--tasks", fmt::format("{} is too many: this cluster's MaxArraySize allows {}", asked, most));
    }
    return std::min({asked > 0 ? asked : usualTasks, runs, most});
}

bool hasBegun(const JobArray& array, const WorkFolder& folder, const Plan& plan)
{
    const std::map<std::int64_t, TaskState> states = array.states();
    bool isBegun = std::ranges::any_of(states, [](const auto& task) { return task.second.isLive(); });
    for (std::int64_t task = 1; task <= plan.tasks && !isBegun; ++task) {
        isBegun = fs::exists(folder.database(task));
    }
    return isBegun;
}

/// Work that has begun keeps its plan.
void settle(Plan& plan, JobArray& array, WorkFolder& folder, std::int64_t asked, const ArrayObserver& observer)
{
    if (!folder.hasPlan()) {
        if (hasBegun(array, folder, plan)) {
            array.cancel(); // their folder was removed, and a new plan may deal the points differently
        }
    } else if (Plan earlier = folder.readPlan(); hasBegun(array, folder, earlier)) {
        if (asked > 0 && std::min(asked, earlier.wantedCount()) != earlier.tasks) {
            observer.told(fmt::format("warning: the sweep was begun in {} tasks, and stays so", earlier.tasks));
        }
        plan = std::move(earlier);
        return;
    }
    plan.tasks = chooseTasks(array, asked, plan.wantedCount());
    folder.writePlan(plan);
}

} // namespace

ExecutionOutcome executeOnSlurm(Database& database, const Catalog& catalog, ExecutionRequest request,
                                const SlurmOptions& options, const ArrayObserver& arrayObserver,
                                const ExecutionObserver& observer)
{
    const std::atomic<bool>& cancel = *request.runner.cancel;
    database.requireWritable();
    Survey found;
    try {
        found = survey(database, catalog, request);
    } catch (const Cancelled&) {
        return {};
    }
    request.knownInputs = found.inputs;
    Plan plan = planFor(request.study, found);
    WorkFolder folder(folderFor(database, plan, request.isFresh, options.workFolder));
    const bool hasAllRuns = plan.wantedCount() == 0;
    if (hasAllRuns && !folder.exists()) {
        return execute(database, catalog, request, observer);
    }
    JobArray array("accelscope-" + digestOf(folder.path()).substr(0, nameDigits), &cancel);
    folder.claim();

    std::int64_t dealt = 0;
    if (hasAllRuns) {
        array.cancel(); // the runs have come some other way
    } else {
        settle(plan, array, folder, options.tasks, arrayObserver);
        const ArrayProgress done = supervise(array, folder, plan, options.submission, arrayObserver, cancel);
        for (std::int64_t task = 1; task <= plan.tasks && !cancel; ++task) {
            Database source(folder.database(task), Database::Open::Existing);
            Shards(database).stageResults(source, folder.progress(task).experiment, {task, plan.tasks}, plan.inputs);
        }
        if (cancel) {
            return {.runs = done.runsStored};
        }
        request.resultFor = [&](std::int64_t place) {
            return plan.isWanted.at(static_cast<std::size_t>(place)) ? Shards(database).stagedResult(dealt++) : 0;
        };
    }
    ExecutionOutcome outcome = execute(database, catalog, request, observer);
    if (outcome.isComplete) {
        folder.remove();
        if (std::error_code isNotEmpty; options.workFolder.empty()) {
            fs::remove(fs::path(folder.path()).parent_path(), isNotEmpty);
        }
    }
    return outcome;
}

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
