#pragma once

#include "core/run/runner.h"
#include "core/study/sweep.h"

namespace accelscope {

/// All are called on the thread that runs the search.
struct SearchHooks {
    /// The job for a point, which may hold a stored run.
    std::function<Job(SweepPoint)> jobFor;
    /// Finished runs in their order, and only whole designs.
    std::function<void(std::vector<Run>&)> deliver;
    /// Optional. How many runs' worth of work is done and not yet delivered.
    std::function<void(double)> progress;
};

/// Runs a study that has a search. Each alternative has an optimizer of its own, and they take turns at the budget. The
/// runs depend only on the study, so a search that is begun again finds its earlier runs stored, and goes on from them.
class Search {
public:
    /// Checks the study and reads every file. Throws InputError. The catalog and the inputs must outlive it.
    Search(const Study& study, const Catalog& catalog, InputLibrary& inputs);
    ~Search();
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;

    [[nodiscard]] std::vector<CaseSummary> cases() const;
    /// Never too low.
    [[nodiscard]] std::int64_t expectedPoints() const;
    /// Once the search is over.
    [[nodiscard]] std::vector<std::string> warnings() const;

    /// Returns false if it was cancelled. Throws InputError if the space is empty.
    bool run(RunnerOptions options, const SearchHooks& hooks);

private:
    class State;

    std::unique_ptr<State> m_state;
};

} // namespace accelscope
