#include "app/commands/slurm.h"

#include "app/cluster/process.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <span>
#include <utility>

namespace accelscope {
namespace {

std::string taskProgram(const Invocation& invocation)
{
    const bool isGiven = invocation.has("--task-program");
    const std::string given = invocation.value("--task-program");
    std::string program = isGiven ? cluster::findProgram(given) : cluster::ownProgram();
    if (program.empty()) {
        throw InputError::inParameter("--task-program", isGiven ? "there is no program " + inQuotes(given)
                                                                : "accelscope cannot find its own file, so name it");
    }
    return program;
}

std::string tasksInWords(const cluster::ArrayProgress& now)
{
    std::vector<std::string> parts;
    const auto add = [&](std::int64_t count, const std::string& what) {
        if (count > 0) {
            parts.push_back(fmt::format("{} {}", count, what));
        }
    };
    add(now.finished, "finished");
    add(now.failed, "failed");
    add(now.running, "running");
    add(now.waiting, now.reason.empty() ? "waiting" : "waiting (" + now.reason + ")");
    return joined(parts, ", ");
}

int runSlurmTask(const Invocation& invocation)
{
    const std::int64_t task = parseInteger(invocation.arguments[1]).value_or(0);
    writeStderr(fmt::format("Task {} begins, with --jobs {}.", task, cluster::grantedCpus()));
    const ExecutionOutcome outcome =
        cluster::runTask(invocation.arguments[0], task, *invocation.catalog, invocation.runnerOptions().cancel);
    writeStderr(
        fmt::format("Task {} {}: {} computed, {} reused.", task, outcome.isComplete ? "is finished" : "was stopped",
                    outcome.runs - std::min(outcome.runs, outcome.reused), std::min(outcome.runs, outcome.reused)));
    return outcome.isComplete ? 0 : 1;
}

} // namespace

std::vector<Option> slurmOptions()
{
    std::vector<Option> options{
        {"--slurm", "", "Compute the runs as a Slurm job array, with --jobs CPUs for each task"},
        {"--sbatch-option", "OPTION", "Pass one option to sbatch, as in --sbatch-option=--time=2:00:00"},
        {"--tasks", "N", "The size of the array; by default one task for each run, up to 100", maxShards},
        {"--max-running", "N", "How many tasks may run at once; by default all", maxShards},
        {"--work-dir", "DIR", "A folder that the nodes share; by default the database's"},
        {"--task-program", "FILE", "The accelscope that the nodes run; by default this one"}};
    for (Option& option : std::span(options).subspan(1)) {
        option.needs = "--slurm";
    }
    return options;
}

std::optional<cluster::SlurmOptions> slurmOptionsFrom(const Invocation& invocation)
{
    if (!invocation.has("--slurm")) {
        return std::nullopt;
    }
    if (invocation.has("--shard")) {
        throw InputError("--slurm makes its own shards, so leave out --shard. --tasks sets their number");
    }
    cluster::SlurmOptions options{
        .tasks = invocation.count("--tasks"),
        .workFolder = invocation.value("--work-dir"),
        .submission = {.program = taskProgram(invocation), .mostRunning = invocation.count("--max-running")}};
    if (invocation.has("--jobs")) {
        options.submission.options.push_back(fmt::format("--cpus-per-task={}", invocation.count("--jobs")));
    }
    for (const std::string& option : invocation.values("--sbatch-option")) {
        options.submission.options.push_back(cluster::sbatchArgument(option));
    }
    return options;
}

cluster::ArrayObserver arrayReporter(ProgressLine& line)
{
    return {.told =
                [&line](const std::string& text) {
                    line.clear();
                    writeStderr(text);
                },
            .progress =
                [&line, last = std::string()](const cluster::ArrayProgress& now) mutable {
                    const std::string tasks = tasksInWords(now);
                    const std::string text = fmt::format("{} of {} runs; tasks: {}", now.runsStored, now.runs, tasks);
                    line.show(text);
                    if (std::exchange(last, tasks) != tasks && !ProgressLine::isSeen()) {
                        writeStderr(text);
                    }
                }};
}

Command slurmTaskCommand()
{
    return {"slurm-task", "DIR N", "Compute one task of a sweep that 'run --slurm' submitted",
            {2, 2},       {},      runSlurmTask};
}

} // namespace accelscope
