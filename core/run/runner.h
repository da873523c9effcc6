#pragma once

#include "core/model/simulator.h"
#include "core/run/run.h"

namespace accelscope {

/// A run to compute. If `simulator` is null, `run` is already complete and only keeps its place in the order.
struct Job {
    Run run;
    const Simulator* simulator = nullptr;
    RunSpec spec;
    bool wantsDetails = false;
    bool wantsPictures = true; ///< among those details
    /// The program chose its values, and not the user. If the simulator refuses them, the run is infeasible.
    bool isTrial = false;

    Job() = default;
    explicit Job(Run complete) : run(std::move(complete)) {}
    /// Fills in all of `run` that is known beforehand, its reuse key included.
    Job(const Simulator& itsSimulator, RunSpec itsSpec, bool details);
};

struct RunnerOptions {
    int jobs = 0; ///< 0 means all cores
    const std::atomic<bool>* cancel = nullptr;
    std::shared_ptr<SharedValues> shared; ///< to keep parsed files from one sweep to the next
};

/// All are called on the thread that called runJobs.
struct RunnerHooks {
    std::function<std::optional<Job>()> next;
    /// Finished runs, in the order of their jobs, about ten times a second.
    std::function<void(std::vector<Run>&)> deliver;
    /// Optional. While runs are slow: those under way that have something to show, and the runs' worth of work in them.
    std::function<void(const std::vector<Run>&, double)> preview;
};

/// Computes the jobs in parallel, holding only a few at a time. Returns false if it was cancelled; what had finished is
/// delivered then too. If a job throws, the others are stopped and the first exception in order is rethrown.
bool runJobs(const RunnerOptions& options, const RunnerHooks& hooks);

/// One job on the calling thread, whose parallel loops use the pool if there is one.
[[nodiscard]] Run runJob(Job job, LocalContext::Options options);

} // namespace accelscope
