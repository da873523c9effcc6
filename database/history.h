#pragma once

#include "core/run/experiment.h"
#include "database/database.h"

#include <limits>

namespace accelscope {

struct HistoryQuery {
    /// Words to find in names, notes and parameters, and conditions that one run must meet: `tpu latency_p99_ms<50`.
    std::string search;
    bool latestOnly = false; ///< one entry for each study: its last revision
    std::int64_t limit = std::numeric_limits<std::int64_t>::max();
};

/// Finds, names and deletes experiments.
class History {
public:
    explicit History(Database& database) : m_database(database) {}

    /// The newest comes first.
    [[nodiscard]] std::vector<ExperimentSummary> list(const HistoryQuery& query = {});
    [[nodiscard]] ExperimentSummary summary(std::int64_t experiment);
    /// Takes a number, or the start of a digest. Throws InputError if there is no such experiment.
    [[nodiscard]] std::int64_t find(std::string_view numberOrDigest);
    /// An experiment with this digest, or failing that one that included its runs; 0 if there is none.
    [[nodiscard]] std::int64_t findHolder(const std::string& digest);
    /// A name freezes the experiment. Later revisions inherit name and notes.
    void annotate(std::int64_t experiment, const std::string& name, const std::string& notes);
    /// Hides an experiment, or brings it back. Only purge() destroys it.
    void setDeleted(std::int64_t experiment, bool isDeleted);
    /// Destroys the deleted experiments and whatever only they used, and returns their number.
    std::int64_t purge();

private:
    Database& m_database;
};

} // namespace accelscope
