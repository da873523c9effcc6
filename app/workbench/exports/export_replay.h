#pragma once

#include "app/workbench/exports/exporting.h"
#include "app/workbench/exports/file_guard.h"
#include "database/export_log.h"

namespace accelscope {

struct ReplayedExport {
    enum class Verdict {
        Same,
        Differs,
        NotDrawn ///< by a build without Qt
    };

    ExportRecord record;
    Verdict verdict = Verdict::Differs;
    std::string path;    ///< where it was written; empty if it could not be made
    std::string problem; ///< why it is not the same
};

/// Writes the recorded exports of the experiments again, and compares each with the bytes that were exported. The
/// database is not changed.
///
/// A record may be a stranger's, so its file goes nowhere but into `folder`, and replaces nothing unless `replace` is
/// Anything: where its name is taken, it gets "~2" before its extension. The newest export has the first choice.
/// `written` holds paths that the caller has just written, which are kept in any case.
[[nodiscard]] std::vector<ReplayedExport> replayExports(Database& database, const Catalog& catalog,
                                                        const std::vector<std::int64_t>& experiments,
                                                        const std::string& folder, Replace replace,
                                                        std::set<std::string> written);

} // namespace accelscope
