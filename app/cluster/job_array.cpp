#include "app/cluster/job_array.h"

#include "app/cluster/process.h"
#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/study/shard.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <set>

namespace accelscope::cluster {
namespace {

ProcessResult call(std::vector<std::string> command, const std::atomic<bool>* cancel)
{
    // A user's defaults for these commands could hide our tasks, or make sbatch wait for them.
    return runProcess(std::move(command), {"SQUEUE_", "SCANCEL_", "SBATCH_WAIT=", "SBATCH_ERROR="}, cancel);
}

std::string complaintOf(const ProcessResult& result)
{
    const std::string_view text = trimmed(result.err.empty() ? result.out : result.err);
    return text.empty() ? fmt::format("it ended with status {}", result.status) : std::string(text);
}

std::string ownJobs()
{
    return fmt::format("--user={}", getuid());
}

} // namespace

bool TaskState::isLive() const
{
    static const std::set<std::string> ends{"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                                            "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED",  "TIMEOUT"};
    return !state.empty() && !ends.contains(state);
}

std::string sbatchArgument(const std::string& option)
{
    const std::string text(trimmed(option));
    const bool isLong = text.starts_with("--");
    if (!text.starts_with('-') || text.size() < (isLong ? 3U : 2U)) {
        throw InputError::inParameter("--sbatch-option", inQuotes(option) +
                                                             " is not an option. Give one with its value, as in "
                                                             "--sbatch-option=--time=2:00:00");
    }
    const std::string name = text.substr(0, isLong ? text.find_first_of("= ") : 2);
    if (contains(std::array{"-a", "--array", "-J", "--job-name", "-o", "--output", "-e", "--error", "-D", "--chdir",
                            "-W", "--wait", "--wrap", "--test-only"},
                 name)) {
        throw InputError::inParameter("--sbatch-option",
                                      name + " is not allowed, since accelscope lays out and "
                                             "follows the tasks itself. See --tasks, --max-running and --work-dir");
    }
    if (contains(std::array{"-M", "--clusters", "--cluster"}, name)) {
        throw InputError::inParameter("--sbatch-option", name + " would reach sbatch alone. Set SLURM_CLUSTERS, which "
                                                                "squeue and scancel follow too");
    }
    const bool hasSpace = text.size() > name.size() && text[name.size()] == ' ';
    return hasSpace ? name + (isLong ? "=" : "") + std::string(trimmed(text.substr(name.size()))) : text;
}

JobArray::JobArray(std::string name, const std::atomic<bool>* cancel) : m_name(std::move(name)), m_cancel(cancel)
{
    for (const std::string command : {"sbatch", "squeue", "scancel"}) {
        if (findProgram(command).empty()) {
            throw InputError::inParameter("--slurm", command + " is not on the PATH. Run this on a cluster's login "
                                                               "node; for another scheduler, use --shard and merge");
        }
    }
}

std::int64_t JobArray::mostTasks() const
{
    constexpr std::int64_t usualArraySize = 1001;
    const std::string settings =
        findProgram("scontrol").empty() ? "" : call({"scontrol", "show", "config"}, m_cancel).out;
    for (const std::string_view line : split(settings, '\n')) {
        if (line.starts_with("MaxArraySize")) {
            return parseInteger(trimmed(split(line, '=').back())).value_or(usualArraySize) - 1;
        }
    }
    return usualArraySize - 1;
}

std::string JobArray::submit(const std::vector<std::int64_t>& tasks, std::int64_t mostRunning,
                             const std::vector<std::string>& options, const std::string& folder,
                             const std::vector<std::string>& script)
{
    // Slurm reads the log's whole path as a pattern, even if it is given a relative one.
    if (folder.find('\\') != std::string::npos) {
        throw InputError::inFile(folder, 0,
                                 "has a backslash, which Slurm drops. Choose another folder with --work-dir");
    }
    const std::string logs = replacedAll(folder, "%", "%%") + "/" + logName("%a");
    const std::string limit = mostRunning > 0 ? fmt::format("%{}", mostRunning) : "";
    std::vector<std::string> command{"sbatch", "--nodes=1", "--ntasks=1"};
    command.insert(command.end(), options.begin(), options.end());
    // An option that lacks its value takes the next word, which must be one that we can do without.
    command.insert(command.end(),
                   {"--parsable", "--parsable", "--job-name=" + m_name, "--array=" + asRanges(tasks) + limit,
                    "--chdir=" + folder, "--output=" + logs, "--open-mode=append"});
    command.insert(command.end(), script.begin(), script.end());
    const ProcessResult result = call(std::move(command), m_cancel);
    if (result.status != 0) {
        throw std::runtime_error("Slurm did not take the job. Change its options with --sbatch-option, or its size "
                                 "with --tasks. It says:\n" +
                                 complaintOf(result));
    }
    return std::string(split(split(trimmed(result.out), '\n').back(), ';').front());
}

std::map<std::int64_t, TaskState> JobArray::states() const
{
    const ProcessResult result = call({"squeue", "--noheader", "--all", "--array", "--states=all", ownJobs(),
                                       "--name=" + m_name, "--format=%K|%F|%T|%r"},
                                      m_cancel);
    if (result.status != 0) {
        throw std::runtime_error("squeue failed: " + complaintOf(result));
    }
    std::map<std::int64_t, TaskState> found;
    for (const std::string_view line : split(result.out, '\n')) {
        const std::vector<std::string_view> cells = split(line, '|');
        if (const auto task = cells.size() >= 4 ? parseInteger(trimmed(cells[0])) : std::nullopt) {
            const TaskState one{std::string(cells[2]), std::string(cells[3]), parseInteger(cells[1]).value_or(0)};
            if (TaskState& known = found[*task];
                std::pair(one.isLive(), one.job) >= std::pair(known.isLive(), known.job)) {
                known = one;
            }
        }
    }
    return found;
}

void JobArray::cancel()
{
    const ProcessResult result = call({"scancel", ownJobs(), "--name=" + m_name}, nullptr);
    if (result.status != 0) {
        throw std::runtime_error(fmt::format("the tasks may still be running: end them with 'scancel --name={}'. {}",
                                             m_name, complaintOf(result)));
    }
}

} // namespace accelscope::cluster
