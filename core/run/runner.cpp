#include "core/run/runner.h"

#include "core/base/build_info.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/formats/result_codec.h"
#include "core/run/shared_values.h"
#include "core/run/worker_pool.h"

#include <chrono>

namespace accelscope {
namespace {

using Clock = std::chrono::steady_clock;

/// A simulator knows a file by its bare name. The user is better served by the path that they gave.
InputError withPath(const InputError& error, const RunSpec& spec)
{
    const std::string message = error.what();
    for (const auto& [parameter, file] : spec.files) {
        if (message.starts_with(file->name + ":")) {
            return InputError(spec.text(parameter) + message.substr(file->name.size()), parameter);
        }
    }
    return error;
}

class Pipeline {
public:
    Pipeline(const RunnerOptions& options, const RunnerHooks& hooks)
        : m_options(options), m_hooks(hooks),
          m_shared(options.shared ? options.shared : std::make_shared<SharedValues>()), m_pool(options.jobs)
    {
    }

    ~Pipeline() { m_stop = true; }
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;

    bool run()
    {
        constexpr std::size_t largestBatch = 256;
        constexpr auto batchInterval = std::chrono::milliseconds(100);
        Clock::time_point due = Clock::now() + batchInterval;
        while (fill()) {
            collect();
            if (m_batch.size() >= largestBatch || Clock::now() >= due) {
                deliver();
                preview();
                due = Clock::now() + batchInterval;
            }
        }
        deliver();
        return m_isExhausted && !m_hasGaps;
    }

private:
    struct Slot {
        bool isDone = false;
        std::optional<Run> run; ///< once done, empty if it was cancelled; before, the result so far
        double progress = 0;
        std::exception_ptr error;
    };

    /// Starts jobs until enough are under way. False once there is nothing left to wait for.
    bool fill()
    {
        const std::size_t window = 32 * m_pool.size();
        while (true) {
            m_stop = m_stop || (m_options.cancel != nullptr && *m_options.cancel);
            if (m_isExhausted || m_stop || m_slots.size() >= window) {
                return !m_slots.empty();
            }
            std::optional<Job> job = m_hooks.next();
            m_isExhausted = !job;
            if (job) {
                start(std::move(*job));
            }
        }
    }

    void start(Job job)
    {
        const auto slot = std::make_shared<Slot>();
        m_slots.push_back(slot);
        if (job.simulator == nullptr) {
            *slot = {.isDone = true, .run = std::move(job.run)};
        } else {
            m_pool.submit([this, slot, job = std::move(job)]() mutable { compute(std::move(job), *slot); });
        }
    }

    void compute(Job job, Slot& slot)
    {
        LocalContext::Options options{.cancel = &m_stop, .pool = &m_pool, .shared = m_shared};
        if (m_hooks.preview) {
            options.onPartial = [this, &slot, blank = job.run](double progress, Result result) {
                Run run = blank;
                if (result.status == Status::Ok) {
                    result.status = Status::Partial;
                }
                run.setResult(std::move(result));
                const std::lock_guard lock(m_mutex);
                slot.run = std::move(run);
                slot.progress = progress;
            };
        }
        Slot outcome{.isDone = true};
        try {
            if (!m_stop) {
                outcome.run = runJob(std::move(job), std::move(options));
            }
        } catch (const Cancelled&) {
            outcome.run.reset();
        } catch (...) {
            outcome.error = std::current_exception();
        }
        const std::lock_guard lock(m_mutex);
        slot = std::move(outcome);
        m_finished.notify_one();
    }

    /// Takes the finished runs at the front, after a short wait if there are none.
    void collect()
    {
        std::unique_lock lock(m_mutex);
        m_finished.wait_for(lock, std::chrono::milliseconds(10), [this] { return m_slots.front()->isDone; });
        for (; !m_slots.empty() && m_slots.front()->isDone; m_slots.pop_front()) {
            Slot& slot = *m_slots.front();
            if (slot.error) {
                std::rethrow_exception(slot.error);
            }
            m_hasGaps = m_hasGaps || !slot.run || (m_stop && slot.run->status == Status::Partial);
            if (slot.run) {
                m_batch.push_back(std::move(*slot.run));
            }
        }
    }

    void deliver()
    {
        if (!m_batch.empty()) {
            m_hooks.deliver(m_batch);
            m_batch.clear();
        }
    }

    void preview()
    {
        if (!m_hooks.preview) {
            return;
        }
        std::vector<Run> runs;
        double progress = 0;
        {
            const std::lock_guard lock(m_mutex);
            for (const auto& slot : m_slots) {
                progress += slot->isDone ? 1 : slot->progress;
                if (slot->run) {
                    runs.push_back(*slot->run);
                }
            }
        }
        m_hooks.preview(runs, progress);
    }

    const RunnerOptions& m_options;
    const RunnerHooks& m_hooks;
    std::shared_ptr<SharedValues> m_shared;
    std::atomic<bool> m_stop = false;
    bool m_isExhausted = false;
    bool m_hasGaps = false;
    std::mutex m_mutex; ///< guards the content of slots
    std::condition_variable m_finished;
    std::deque<std::shared_ptr<Slot>> m_slots;
    std::vector<Run> m_batch;
    WorkerPool m_pool; ///< last, so that its threads end before anything that they use
};

} // namespace

Job::Job(const Simulator& itsSimulator, RunSpec itsSpec, bool details)
    : run{.simulator = itsSimulator.descriptor().id,
          .modelVersion = itsSimulator.descriptor().modelVersion,
          .parameters = itsSpec.parameters,
          .inputs = fileDigestsOf(itsSpec),
          .programVersion = std::string(buildInfo().version),
          .programCommit = std::string(buildInfo().commit)},
      simulator(&itsSimulator), spec(std::move(itsSpec)), wantsDetails(details)
{
    // A file's name may show in warnings, and its extension may decide how it is read.
    std::string key = run.identity() + std::string(buildInfo().sourceHash);
    for (const auto& input : spec.files) {
        key += '/' + input.second->name;
    }
    run.reuseKey = digestOf(key);
}

Run runJob(Job job, LocalContext::Options options)
{
    options.details = job.wantsDetails;
    options.pictures = job.wantsPictures;
    options.replay = job.run.steps;
    LocalContext context(std::move(options));
    const Clock::time_point start = Clock::now();
    try {
        job.run.setResult(job.simulator->run(job.spec, context));
    } catch (const InputError& error) {
        if (!job.isTrial) {
            throw withPath(error, job.spec);
        }
        job.run.setResult(Result::infeasible(error.what()));
        job.run.reuseKey.clear();
    }
    job.run.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    job.run.hasDetails = job.wantsDetails;
    job.run.steps.insert(context.steps().begin(), context.steps().end());
    if (job.run.status == Status::Partial || !job.run.steps.empty()) {
        job.run.reuseKey.clear();
    }
    return std::move(job.run);
}

bool runJobs(const RunnerOptions& options, const RunnerHooks& hooks)
{
    return Pipeline(options, hooks).run();
}

} // namespace accelscope
