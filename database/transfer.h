#pragma once

#include "core/run/experiment.h"
#include "database/database.h"

#include <functional>

namespace accelscope {

/// Copies experiments between databases.
class Transfer {
public:
    explicit Transfer(Database& database) : m_database(database) {}

    /// Returns its number here, and whether it was new. An experiment with the same digest is not copied again, but
    /// gains the records of exports that it lacks.
    std::pair<std::int64_t, bool> copyFrom(Database& source, std::int64_t experiment);
    /// Writes a new database with these experiments alone, as one file, and freezes them. Unless it is forced, it
    /// replaces only an earlier bundle whose experiments are all here too. Returns how many of those the new one lacks.
    std::int64_t bundle(const std::vector<std::int64_t>& experiments, const std::string& path, bool isForced = false);

    /// Makes a running experiment here with the study and cases of one there, and no runs yet.
    [[nodiscard]] std::int64_t beginCopy(Database& source, std::int64_t experiment, std::int64_t lineage);
    /// Hands over its runs in batches, checked against their digests, and ready to be added here.
    void readToCopy(Database& source, std::int64_t experiment, const std::function<void(std::vector<Run>&)>& take);

private:
    Database& m_database;
};

} // namespace accelscope
