#include "app/cluster/supervisor.h"

#include "core/base/text.h"
#include "core/study/shard.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <thread>
#include <utility>

namespace accelscope::cluster {
namespace {

using Clock = std::chrono::steady_clock;

/// The last lines of a log, indented.
std::optional<std::string> tailOf(const std::string& path)
{
    constexpr std::streamoff mostBytes = 4096;
    constexpr std::size_t mostLines = 8;
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    if (!file) {
        return std::nullopt;
    }
    file.seekg(std::max<std::streamoff>(0, file.tellg() - mostBytes));
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line);) {
        lines.push_back("    " + line + "\n");
    }
    lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(std::min(mostLines, lines.size())));
    return joined(lines, "");
}

class Supervisor {
public:
    Supervisor(JobArray& array, WorkFolder& folder, const Plan& plan, const Submission& submission,
               const ArrayObserver& observer, const std::atomic<bool>& cancel)
        : m_array(array), m_folder(folder), m_submission(submission), m_observer(observer), m_cancel(cancel),
          m_runs(plan.wantedCount())
    {
        for (std::int64_t number = 1; number <= plan.tasks; ++number) {
            m_tasks.push_back({.number = number});
        }
    }

    ArrayProgress run()
    {
        const Clock::time_point start = Clock::now();
        try {
            look(m_array.states());
            tellOfEarlierWork();
            while (!m_cancel && step()) {
                const Clock::time_point due = Clock::now() + pauseAfter(Clock::now() - start);
                while (!m_cancel && Clock::now() < due) {
                    std::this_thread::sleep_for(std::chrono::milliseconds(20));
                }
                lookAgain();
            }
        } catch (const std::runtime_error&) {
            if (!m_cancel) { // a command that was cut short is no failure, and may have submitted its job
                throw;
            }
        }
        if (m_cancel) {
            m_array.cancel();
            m_observer.told("Cancelled the tasks.");
        } else if (progress().failed > 0) {
            throw std::runtime_error(failureReport());
        }
        return progress();
    }

private:
    struct Task {
        std::int64_t number = 0;
        TaskProgress progress;
        TaskState state;
        bool hasHadItsTurn = false; ///< it was submitted by us, or found in the queue
        bool hasFailed = false;
        std::optional<Clock::time_point> silentSince;

        [[nodiscard]] bool isFinished() const { return progress.experiment != 0; }
    };

    /// The queue is read before the folder, so that a task that has left the one has its last word in the other.
    void look(std::map<std::int64_t, TaskState> states)
    {
        for (Task& task : m_tasks) {
            if (task.isFinished()) {
                continue;
            }
            const TaskProgress now = m_folder.progress(task.number);
            task.progress = {std::max(task.progress.runs, now.runs), now.experiment};
            if (!task.hasFailed || states[task.number].isLive()) {
                task.state = states[task.number];
            }
            if (task.isFinished() || task.state.isLive()) {
                // One that an earlier Ctrl-C is still ending gets a new turn afterwards.
                task.hasHadItsTurn = task.hasHadItsTurn || task.state.state != "COMPLETING";
                task.hasFailed = false;
                task.silentSince.reset();
            } else if (task.hasHadItsTurn && !task.hasFailed) {
                judge(task);
            }
        }
    }

    /// For a task that has ended without its last word. NFS may hide a new file for a minute.
    void judge(Task& task)
    {
        constexpr auto patience = std::chrono::seconds(70);
        task.silentSince = task.silentSince.value_or(Clock::now());
        const bool mayHaveFinished = task.state.state.empty() || task.state.state == "COMPLETED";
        task.hasFailed = !mayHaveFinished || Clock::now() - *task.silentSince > patience;
    }

    /// The tasks go on while the controller is away, so we do too.
    void lookAgain()
    {
        try {
            if (!m_cancel) {
                look(m_array.states());
                m_isBlind = false;
            }
        } catch (const std::runtime_error& error) {
            if (!m_cancel && !std::exchange(m_isBlind, true)) {
                m_observer.told(fmt::format("warning: {}. Trying again", error.what()));
            }
        }
    }

    /// False once every task has finished or failed.
    bool step()
    {
        std::vector<std::int64_t> due;
        for (Task& task : m_tasks) {
            if (!task.isFinished() && !task.hasHadItsTurn && !task.state.isLive()) {
                due.push_back(task.number);
                task.hasHadItsTurn = true;
                task.state = {.state = "PENDING"};
            }
        }
        if (!due.empty()) {
            const std::string job = m_array.submit(due, m_submission.mostRunning, m_submission.options, m_folder.path(),
                                                   m_folder.writeScript(m_submission.program));
            m_observer.told(fmt::format("Submitted {} of {} as Slurm job {}, working in {}", named(due), m_tasks.size(),
                                        job, m_folder.path()));
        }
        const ArrayProgress now = progress();
        m_observer.progress(now);
        return now.waiting + now.running > 0;
    }

    void tellOfEarlierWork()
    {
        if (const ArrayProgress now = progress(); now.runsStored > 0 || now.finished > 0) {
            m_observer.told(fmt::format("Taking up earlier work: {} of {} tasks are finished, and {} runs are stored.",
                                        now.finished, m_tasks.size(), now.runsStored));
        }
        const auto queued = numbersOf([](const Task& task) { return task.hasHadItsTurn && !task.isFinished(); });
        if (!queued.empty()) {
            m_observer.told(fmt::format("Following {}, still in the queue.", named(queued)));
        }
    }

    [[nodiscard]] ArrayProgress progress() const
    {
        ArrayProgress sum{.runs = m_runs};
        for (const Task& task : m_tasks) {
            sum.runsStored += task.progress.runs;
            if (task.isFinished()) {
                ++sum.finished;
            } else if (task.hasFailed) {
                ++sum.failed;
            } else if (task.state.state != "PENDING") {
                ++sum.running;
            } else if (++sum.waiting == 1 && task.state.reason != "None") {
                sum.reason = task.state.reason;
            }
        }
        return sum;
    }

    [[nodiscard]] std::string failureReport() const
    {
        constexpr std::size_t mostQuoted = 3;
        const std::vector<std::int64_t> failed = numbersOf([](const Task& task) { return task.hasFailed; });
        std::string text = fmt::format("{} of {} did not finish.\n", named(failed), m_tasks.size());
        for (std::size_t index = 0; index < std::min(mostQuoted, failed.size()); ++index) {
            const Task& task = m_tasks[static_cast<std::size_t>(failed[index] - 1)];
            text += fmt::format("  Task {} ended{}", task.number,
                                task.state.state.empty() ? "" : " as " + task.state.state);
            if (const std::optional<std::string> tail = tailOf(m_folder.log(task.number))) {
                text += fmt::format(". From {}:\n{}", m_folder.log(task.number), *tail);
            } else {
                text += task.state.state == "CANCELLED"
                            ? " before it began.\n"
                            : fmt::format(", and left no log. The nodes must be able to write to {}: if they cannot, "
                                          "name a shared folder with --work-dir\n",
                                          m_folder.path());
            }
        }
        return text + "What the tasks stored is kept. The same command submits only what is missing, and may have "
                      "other --sbatch-option values, such as a longer --time.";
    }

    [[nodiscard]] std::vector<std::int64_t> numbersOf(bool (*isChosen)(const Task&)) const
    {
        std::vector<std::int64_t> numbers;
        for (const Task& task : m_tasks) {
            if (isChosen(task)) {
                numbers.push_back(task.number);
            }
        }
        return numbers;
    }

    static std::string named(const std::vector<std::int64_t>& tasks)
    {
        return (tasks.size() > 1 ? "tasks " : "task ") + asRanges(tasks);
    }

    JobArray& m_array;
    WorkFolder& m_folder;
    const Submission& m_submission;
    const ArrayObserver& m_observer;
    const std::atomic<bool>& m_cancel;
    std::int64_t m_runs;
    std::vector<Task> m_tasks;
    bool m_isBlind = false;
};

} // namespace

ArrayProgress supervise(JobArray& array, WorkFolder& folder, const Plan& plan, const Submission& submission,
                        const ArrayObserver& observer, const std::atomic<bool>& cancel)
{
    return Supervisor(array, folder, plan, submission, observer, cancel).run();
}

} // namespace accelscope::cluster
