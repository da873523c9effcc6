#pragma once

#include "core/run/experiment.h"
#include "database/database.h"

namespace accelscope {

/// Stores an experiment as its runs come.
class ExperimentWriter {
public:
    explicit ExperimentWriter(Database& database) : m_database(database) {}

    /// Stores the summary, study and cases as running, and returns the new number. With a lineage in the summary, it is
    /// a further revision of that study.
    [[nodiscard]] std::int64_t begin(const Experiment& experiment);
    /// Runs without a resultId need their whole result, and get one. `inputs` holds their files.
    void addRuns(std::int64_t experiment, std::vector<Run>& runs, const InputFiles& inputs);
    /// Does the same for one run that belongs to no experiment yet, inside the caller's transaction.
    void addResult(Run& run, const InputFiles& inputs);
    /// Also hides the earlier, interrupted attempts at its study that hold no finished run, name or note that it
    /// lacks. A frozen attempt stays, since a figure or another experiment may refer to it.
    void finish(std::int64_t experiment, ExperimentState state);
    /// Gives the experiment a study with the same runs. One that is frozen stays as it is, and a new revision is made.
    /// Returns the number of the experiment that has the study.
    [[nodiscard]] std::int64_t replaceStudy(std::int64_t experiment, const Study& study);
    /// From now on the experiment never changes. A read-only database is left alone.
    void freeze(std::int64_t experiment);
    void addDetails(const Run& run, const Details& details);

private:
    Database& m_database;
};

} // namespace accelscope
