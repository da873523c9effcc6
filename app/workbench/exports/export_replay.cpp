#include "app/workbench/exports/export_replay.h"

#include "app/gui.h"
#include "app/workbench/exports/exporter.h"
#include "app/workbench/paper/paper_sources.h"
#include "app/workbench/stored_results.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/plot/figure_request.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace accelscope {
namespace {

namespace fs = std::filesystem;

/// A name as its user wrote it, unless it could lead elsewhere, hide the file or pass for an option.
std::string plainFileName(const std::string& name)
{
    constexpr std::size_t longest = 200;
    const auto isSpecial = [](unsigned char letter) { return letter < ' ' || letter == '/' || letter == '\\'; };
    const bool isPlain = !name.empty() && name.size() <= longest && name[0] != '.' && name[0] != '-' &&
                         std::ranges::none_of(name, isSpecial);
    return isPlain ? name : safeFileName(name.substr(name.size() - std::min(name.size(), longest / 2)));
}

class ExportReplay {
public:
    ExportReplay(Database& database, const Catalog& catalog, std::string folder, Replace replace,
                 std::set<std::string> written)
        : m_database(database), m_catalog(catalog), m_folder(std::move(folder)), m_replace(replace),
          m_written(std::move(written))
    {
    }

    ReplayedExport replay(const ExportRecord& record)
    {
        ReplayedExport again{.record = record};
        if (record.kind != export_kind::files && isPicture(record.file) && !gui::canDraw()) {
            return {record, ReplayedExport::Verdict::NotDrawn, {}, "this build has no Qt"};
        }
        try {
            if (writeAgain(record, again.path) == record.digest) {
                again.verdict = ReplayedExport::Verdict::Same;
            } else {
                again.problem = "it is not the same as what accelscope " + record.programVersion + " exported" +
                                (isPicture(record.file) ? ". Another version of Qt also draws other bytes" : "");
            }
        } catch (const std::runtime_error& error) {
            again.problem = std::string("it cannot be written again: ") + error.what();
        }
        return again;
    }

private:
    /// Returns the digest of what it wrote.
    std::string writeAgain(const ExportRecord& record, std::string& path)
    {
        if (!m_comparison || m_comparison->experiment().summary.id != record.experiment) {
            m_comparison.emplace(loadComparison(m_database, m_catalog, record.experiment));
            m_results.emplace(m_database, m_catalog, record.experiment, StoredResults::Mode::ReadOnly);
        }
        const std::string wanted = m_folder + "/" + plainFileName(record.file);
        if (record.kind == export_kind::files) {
            std::string digest;
            forEachToolFile(*m_comparison, *m_results, [&](const std::string& name, const std::string& bytes) {
                write(record, wanted + "/" + name, bytes);
                digest = digestWithFile(digest, name, bytes);
            });
            path = wanted;
            return digest;
        }
        const std::string bytes = bytesOf(record);
        path = write(record, wanted, bytes);
        return digestOf(bytes);
    }

    std::string bytesOf(const ExportRecord& record)
    {
        if (record.kind == export_kind::runs) {
            return runTableBytes(*m_comparison, record.file);
        }
        if (record.kind == export_kind::paper) {
            return PaperSources(m_database, m_catalog, PaperSources::Mode::Stored)
                .prepare(decodePaperRecord(record).request, 0)
                .bytes([](const std::string& /*remark*/) {});
        }
        if (record.kind != export_kind::figure) {
            throw InputError("this accelscope knows no export of the kind " + inQuotes(record.kind));
        }
        const FigureRequest request = decodeRequest(record.request);
        const Plot plot = buildPlot(*m_comparison, request.figure, *m_results, request.focus);
        if (!plot.problem.empty()) {
            throw InputError(plot.problem);
        }
        return figureBytes(plot, m_comparison->experiment().summary.digest, request.size, record.file,
                           [](const std::string& /*remark*/) {});
    }

    [[nodiscard]] bool isFree(const std::string& path, const std::string& bytes) const
    {
        const fs::file_status status = fs::symlink_status(path);
        if (!fs::is_regular_file(status) || m_database.isStoredIn(path)) {
            return !fs::exists(status);
        }
        return (m_replace == Replace::Anything && !m_written.contains(path)) ||
               (fs::file_size(path) == bytes.size() && readFile(path) == bytes);
    }

    std::string write(const ExportRecord& record, const fs::path& wanted, const std::string& bytes)
    {
        const fs::path within = fs::weakly_canonical(fs::absolute(wanted).parent_path())
                                    .lexically_relative(fs::weakly_canonical(fs::absolute(m_folder + "/")));
        if (within.empty() || *within.begin() == "..") {
            throw InputError::inFile(wanted.string(), 0, "lies behind a link that leads out of the folder");
        }
        std::string path = wanted.string();
        for (int number = 2; !isFree(path, bytes); ++number) {
            path = fmt::format("{}~{}{}", fs::path(wanted).replace_extension().string(), number,
                               wanted.extension().string());
        }
        FileGuard(m_database, record.experiment, Replace::Anything).write(path, bytes);
        m_written.insert(path);
        return path;
    }

    Database& m_database;
    const Catalog& m_catalog;
    std::string m_folder;
    Replace m_replace;
    std::set<std::string> m_written;
    std::optional<Comparison> m_comparison;
    std::optional<StoredResults> m_results;
};

} // namespace

std::vector<ReplayedExport> replayExports(Database& database, const Catalog& catalog,
                                          const std::vector<std::int64_t>& experiments, const std::string& folder,
                                          Replace replace, std::set<std::string> written)
{
    std::map<std::int64_t, ExportRecord, std::greater<>> newestFirst;
    for (const std::int64_t experiment : experiments) {
        for (const ExportRecord& record : ExportLog(database).of(experiment)) {
            newestFirst[record.id] = record;
        }
    }
    ExportReplay again(database, catalog, folder, replace, std::move(written));
    std::vector<ReplayedExport> replayed;
    replayed.reserve(newestFirst.size());
    for (const auto& [id, record] : newestFirst) {
        replayed.push_back(again.replay(record));
    }
    std::ranges::reverse(replayed);
    return replayed;
}

} // namespace accelscope
