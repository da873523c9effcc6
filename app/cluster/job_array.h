#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace accelscope::cluster {

/// What Slurm says of one task.
struct TaskState {
    std::string state;  ///< as squeue spells it
    std::string reason; ///< why it waits
    std::int64_t job = 0;

    /// Whether it waits, runs, or is still on its way out.
    [[nodiscard]] bool isLive() const;
};

/// One option of the user's as one argument of sbatch. Throws InputError if it is no option, or one that we must set.
[[nodiscard]] std::string sbatchArgument(const std::string& option);

/// The tasks of one sweep, through sbatch, squeue and scancel. They are known by their job name alone, so a program
/// that is killed at any moment leaves none that the next cannot find. Failures throw, with Slurm's own words.
class JobArray {
public:
    /// Throws InputError if Slurm's commands are not there.
    JobArray(std::string name, const std::atomic<bool>* cancel);

    /// The highest task number that the cluster allows.
    [[nodiscard]] std::int64_t mostTasks() const;

    /// Runs `script`, with its arguments, in `folder`, where the logs go too. Unless `mostRunning` is 0, no more tasks
    /// than that run at once. Returns the job's number.
    std::string submit(const std::vector<std::int64_t>& tasks, std::int64_t mostRunning,
                       const std::vector<std::string>& options, const std::string& folder,
                       const std::vector<std::string>& script);
    /// By task number, its live or else its latest attempt. Slurm forgets a task some minutes after its end.
    [[nodiscard]] std::map<std::int64_t, TaskState> states() const;
    void cancel();

    /// The name of a task's log in the folder.
    [[nodiscard]] static std::string logName(const std::string& task) { return "task-" + task + ".log"; }

private:
    std::string m_name;
    const std::atomic<bool>* m_cancel;
};

} // namespace accelscope::cluster
