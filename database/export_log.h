#pragma once

#include "database/database.h"

#include <optional>

namespace accelscope {

/// One export of an experiment, with all that it takes to write it again. A record may come from someone else's
/// bundle, so none of its texts can be trusted.
struct ExportRecord {
    std::int64_t id = 0; ///< later exports have higher numbers
    std::int64_t experiment = 0;
    std::string folder;  ///< absolute; it is left out of copies, since it means nothing on another machine
    std::string file;    ///< without its folder. Its extension gives the form
    std::string kind;    ///< what was exported, which app/workbench/exports/exporter.h defines
    std::string request; ///< the JSON of all else that shaped it, as its kind needs
    std::string digest;  ///< of the bytes that were written
    std::string programVersion;
};

/// Keeps the record of what was exported. Records lie beside their experiment, outside its digest.
class ExportLog {
public:
    explicit ExportLog(Database& database) : m_database(database) {}

    /// Drops the experiment's earlier record of the same path if that had the same request, or if the new file took
    /// the place of its bytes, whose digest is `replaced`. A file that was moved away in between keeps its record.
    void add(const ExportRecord& record, const std::string& replaced);
    /// The oldest comes first.
    [[nodiscard]] std::vector<ExportRecord> of(std::int64_t experiment);
    /// The last export to this path, of any experiment.
    [[nodiscard]] std::optional<ExportRecord> latestAt(const std::string& folder, const std::string& file);
    /// Gives an experiment here those records of one there that it lacks.
    void copyFrom(Database& source, std::int64_t there, std::int64_t here);

private:
    Database& m_database;
};

} // namespace accelscope
