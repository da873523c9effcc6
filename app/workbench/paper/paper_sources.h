#pragma once

#include "app/workbench/exports/exporting.h"
#include "core/figure/paper.h"
#include "core/plot/paper/composition.h"
#include "core/run/runner.h"
#include "database/export_log.h"

namespace accelscope {

/// What each number is, and the number as it is shown.
using ShownNumbers = std::vector<std::pair<std::string, std::string>>;

/// One export of a paper with its numbers filled in. Only drawing is left, which must be done on the main thread.
struct PreparedExport {
    Paper request; ///< this export alone, with a digest for each `from`
    std::vector<std::int64_t> experiments;
    Composition composition; ///< without parts, if the export is of values
    ShownNumbers numbers;

    [[nodiscard]] const PaperExport& what() const { return request.exports.front(); }
    [[nodiscard]] std::string bytes(const Warn& warn) const;
    /// The JSON of its ExportRecord.
    [[nodiscard]] std::string encoded() const;
};

/// Reads back the request and the numbers of a record. Throws InputError if it is damaged.
[[nodiscard]] PreparedExport decodePaperRecord(const ExportRecord& record);

/// Finds or runs the experiments that a paper draws on, each only once.
class PaperSources {
public:
    enum class Mode {
        Stored,  ///< runs nothing, and changes nothing: every `from` must be an experiment
        Preview, ///< runs studies, and takes experiments as they are
        Afresh,  ///< also runs experiments' studies again, which computes whatever a changed model affects
    };

    /// Studies' paths are relative to `folder`.
    PaperSources(Database& database, const Catalog& catalog, Mode mode, std::string folder = {});

    /// Throws InputError, which names the export's file, or Cancelled.
    [[nodiscard]] PreparedExport prepare(const Paper& paper, std::size_t index, const RunnerOptions& options = {});

private:
    [[nodiscard]] std::int64_t experimentOf(const std::string& from, const RunnerOptions& options);
    /// Puts the experiment's digest in place of `from`, and lists it among the export's.
    const Comparison& pin(std::string& from, PreparedExport& prepared, const RunnerOptions& options);

    Database& m_database;
    const Catalog& m_catalog;
    Mode m_mode;
    std::string m_folder;
    std::map<std::string, Comparison> m_known;
};

/// Adds the experiments that these ones' exports also draw on, so that a bundle of them can be replayed.
[[nodiscard]] std::vector<std::int64_t> withSourcesOfExports(Database& database, std::vector<std::int64_t> experiments);

} // namespace accelscope
