#pragma once

#include "core/run/run.h"
#include "core/study/sweep.h"

#include <array>

namespace accelscope {

/// A partial experiment holds only some shards of its sweep.
enum class ExperimentState { Running, Complete, Interrupted, Partial };

/// The word that the database stores, and that users see.
[[nodiscard]] inline std::string stateName(ExperimentState state)
{
    return std::array{"running", "complete", "interrupted", "partial"}.at(static_cast<std::size_t>(state));
}

/// What the history shows of an experiment.
struct ExperimentSummary {
    std::int64_t id = 0;
    std::int64_t lineage = 0; ///< the number of its first revision; revisions of one study share it
    std::int64_t revisions = 1;
    std::string name; ///< the user's; may be empty
    std::string notes;
    std::string title;
    ExperimentState state = ExperimentState::Running;
    std::string digest;
    std::string created; ///< in UTC, as 2026-01-31T09:30:00Z
    std::int64_t runCount = 0;

    [[nodiscard]] const std::string& shownName() const { return name.empty() ? title : name; }
};

/// One execution of a study.
struct Experiment {
    ExperimentSummary summary;
    Study study;
    std::vector<Figure> defaultFigures; ///< its simulators' own at the time, used if the study has none
    std::vector<CaseSummary> cases;
    std::vector<Run> runs;
};

} // namespace accelscope
