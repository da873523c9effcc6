#pragma once

#include "core/run/runner.h"
#include "database/database.h"

namespace accelscope {

struct ExecutionRequest {
    Study study;
    InputFiles knownInputs; ///< used in place of the files on disk
    std::string name;
    std::int64_t lineage = 0; ///< makes it a further revision of that study
    bool isFresh = false;     ///< compute every run, even those that are stored
    RunnerOptions runner;
};

/// All are optional, and are called on the executing thread.
struct ExecutionObserver {
    /// Once the study is found sound, with what its experiment will be.
    std::function<void(const Experiment&)> planned;
    /// Once, before the first runs. The experiment has its number, and no runs yet.
    std::function<void(const Experiment&)> begun;
    /// Runs that are now safely stored. Those that were computed or reused still have their whole result.
    std::function<void(const std::vector<Run>&)> stored;
    /// The runs under way that have something to show, how many runs' worth of work is done, and out of how many.
    std::function<void(const std::vector<Run>&, double, std::int64_t)> progress;
};

struct ExecutionOutcome {
    std::int64_t experiment = 0; ///< 0 if it was cancelled before any run had finished
    bool isComplete = false;
    std::int64_t runs = 0;
    std::int64_t reused = 0;
    std::vector<std::string> warnings; ///< about the study; each run has its own too
};

/// Runs a study and stores it as an experiment. Input that is found to be bad before the first runs are stored leaves
/// nothing behind; after that, any error leaves an interrupted experiment with the runs so far.
ExecutionOutcome execute(Database& database, const Catalog& catalog, const ExecutionRequest& request,
                         const ExecutionObserver& observer = {});

} // namespace accelscope
