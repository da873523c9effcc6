#pragma once

#include "core/compare/comparison.h"
#include "core/run/runner.h"

#include <map>

namespace accelscope {

struct DraftRuns {
    Experiment experiment;
    std::vector<std::string> shortcuts; ///< in words; without any, the runs are exactly the study's
};

/// Runs one variation of a study after another, quickly enough to follow a slider, and stores nothing. A slow study is
/// cut short: to one seed, to few requests and steps, and to the settings that its searches last found. What it sweeps
/// is never cut but for the seeds, and each run's parameters say what was run.
class Drafter {
public:
    /// `basis` is an earlier revision of the study. One thread at a time may use a drafter.
    /// The study is slow if its runs take longer than `patienceSeconds`, which is a frame by default.
    Drafter(const Catalog& catalog, std::shared_ptr<const Comparison> basis, InputFiles knownInputs,
            std::optional<double> patienceSeconds = {});

    /// Empty if it is cancelled. Throws InputError if the study is wrong, or has too many runs for a draft.
    [[nodiscard]] std::optional<DraftRuns> draft(const Study& study, const RunnerOptions& options,
                                                 bool wantsDetails = false);
    /// Whether a draft would come much sooner than the study's own results. Throws InputError if the study is wrong.
    [[nodiscard]] bool canCutShort(const Study& study);
    /// Files are read once, for all drafts.
    [[nodiscard]] InputLibrary& inputs() { return m_inputs; }

private:
    [[nodiscard]] Experiment headerFor(const Study& study, const std::vector<CaseSummary>& cases) const;
    void cutShort(SweepPoint& point, const CaseSummary& itsCase, std::vector<std::string>& shortcuts) const;
    [[nodiscard]] const Run* nearestRun(const SweepPoint& point, const CaseSummary& itsCase) const;

    const Catalog& m_catalog;
    std::shared_ptr<const Comparison> m_basis;
    InputLibrary m_inputs;
    double m_patienceSeconds;
    bool m_isSlow;
    std::map<std::string, Run> m_lastRuns; ///< by their keys for reuse
};

} // namespace accelscope
