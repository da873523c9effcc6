#pragma once

#include "app/workbench/exports/file_guard.h"
#include "app/workbench/paper/paper_sources.h"

namespace accelscope {

struct PaperReport {
    Table files{"exports", {"file", "state", "moved"}}; ///< the state is new, same or changed
    Table moved{"moved", {"file", "number", "was", "is"}};
    std::vector<std::int64_t> experiments;

    /// Says in a sentence how many files and numbers changed.
    [[nodiscard]] std::string summary() const;
};

/// Gives the folder of a paper's file, to which its paths are relative.
[[nodiscard]] std::string folderOfPaper(const std::string& path);

/// Runs all that the paper draws on, as far as the stored runs are not this program's.
[[nodiscard]] std::vector<PreparedExport> preparePaper(Database& database, const Catalog& catalog, const Paper& paper,
                                                       const std::string& folder, const RunnerOptions& options);

/// Writes and records the files, and compares their numbers with those that were last written there. If one cannot be
/// drawn, none is written. Call it from the main thread.
PaperReport writeExports(Database& database, const std::vector<PreparedExport>& exports, const std::string& folder,
                         Replace replace, const Warn& warn);

} // namespace accelscope
