#pragma once

#include "core/run/experiment.h"
#include "database/database.h"

namespace accelscope {

/// Loads experiments, their results and their input files.
class ExperimentReader {
public:
    explicit ExperimentReader(Database& database) : m_database(database) {}

    /// Loads everything but the runs.
    [[nodiscard]] Experiment loadHeader(std::int64_t experiment);
    /// Runs come without their tables.
    [[nodiscard]] Experiment load(std::int64_t experiment);
    [[nodiscard]] std::vector<Run> loadRuns(std::int64_t experiment, std::int64_t first, std::int64_t count);
    [[nodiscard]] Result loadResult(const Run& run);
    /// The run's own whole result if it still has that, and otherwise the stored one.
    [[nodiscard]] std::shared_ptr<const Result> withTables(const Run& run);
    [[nodiscard]] std::optional<Details> loadDetails(const Run& run);
    /// Whether its study and its runs' digests still give the digest that it was stored with.
    [[nodiscard]] bool matchesDigest(std::int64_t experiment);
    /// The files are keyed by the paths that its runs know them by.
    [[nodiscard]] InputFiles loadInputs(std::int64_t experiment);
    /// The same without a search, for runs that are at hand.
    [[nodiscard]] InputFiles loadInputs(const std::vector<Run>& runs);
    /// Fills in a stored result, if it is this run's and matches its digest: by default, the one that the run's reuse
    /// key names.
    [[nodiscard]] bool reuse(Run& run, std::int64_t resultId = 0);

private:
    Database& m_database;
};

} // namespace accelscope
