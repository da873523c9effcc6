#pragma once

#include "app/workbench/exports/exporting.h"
#include "app/workbench/exports/file_guard.h"

namespace accelscope {

/// The kinds of ExportRecord. The request of a figure is a FigureRequest.
namespace export_kind {
constexpr const char* figure = "figure";
constexpr const char* paper = "paper"; ///< its request is a PreparedExport's
constexpr const char* runs = "runs";
constexpr const char* files = "files"; ///< the record names their folder, and its digest covers them all
} // namespace export_kind

/// Extends the digest of a folder's files by the next one.
[[nodiscard]] std::string digestWithFile(const std::string& digest, const std::string& name, const std::string& bytes);

/// Exports from one experiment, for the command line and the window alike. It freezes the experiment, so that the
/// digest in a file keeps its meaning, and records each export, so that a replay can write it again.
class Exporter {
public:
    Exporter(Database& database, std::int64_t experiment, Replace replace, Warn warn);

    [[nodiscard]] const Warn& warn() const { return m_warn; }

    void figure(const Plot& plot, const PageSize& size, const std::string& path);
    void runTable(const Comparison& comparison, const std::string& path);
    /// A file of a paper, whose first source is this experiment.
    void ofPaper(const std::string& path, const std::string& bytes, const std::string& request);
    /// Both return the paths.
    std::vector<std::string> figures(const std::vector<Plot>& plots, const PageSize& size, const std::string& folder);
    std::vector<std::string> files(const Comparison& comparison, ResultSource& source, const std::string& folder);

private:
    void write(const std::string& path, const std::string& bytes, FileGuard::Name name, const char* kind,
               const std::string& request);
    void record(const std::string& path, const char* kind, const std::string& request, const std::string& digest,
                const std::string& replaced);

    Database& m_database;
    std::int64_t m_experiment;
    FileGuard m_guard;
    Warn m_warn;
    std::string m_digest;
    bool m_hasWarned = false;
};

} // namespace accelscope
