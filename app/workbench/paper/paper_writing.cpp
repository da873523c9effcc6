#include "app/workbench/paper/paper_writing.h"

#include "app/workbench/exports/exporter.h"
#include "core/base/collections.h"
#include "core/base/digest.h"
#include "core/compare/phrases.h"
#include "core/io/files.h"

#include <fmt/core.h>

#include <filesystem>

namespace accelscope {
namespace {

/// Numbers of the same name are matched in their order. One that came or went has nothing on its other side.
void listMoved(const std::string& file, const ShownNumbers& before, const ShownNumbers& after, Table& moved)
{
    std::multimap<std::string, std::string> left(before.begin(), before.end());
    for (const auto& [name, shown] : after) {
        const auto old = left.lower_bound(name);
        const bool isKnown = old != left.end() && old->first == name;
        if (!isKnown || old->second != shown) {
            moved.addRow({file, name, isKnown ? Value(old->second) : Value(), shown});
        }
        if (isKnown) {
            left.erase(old);
        }
    }
    for (const auto& [name, shown] : left) {
        moved.addRow({file, name, shown, Value()});
    }
}

} // namespace

std::string PaperReport::summary() const
{
    const std::size_t count = moved.rowCount();
    return fmt::format("Wrote {}. {} moved.", counted(files.rowCount(), "file"),
                       count == 0 ? "No number" : counted(count, "number"));
}

std::string folderOfPaper(const std::string& path)
{
    const std::filesystem::path folder = std::filesystem::path(path).parent_path();
    return folder.empty() ? "." : folder.string();
}

std::vector<PreparedExport> preparePaper(Database& database, const Catalog& catalog, const Paper& paper,
                                         const std::string& folder, const RunnerOptions& options)
{
    PaperSources sources(database, catalog, PaperSources::Mode::Afresh, folder);
    std::vector<PreparedExport> exports;
    exports.reserve(paper.exports.size());
    for (std::size_t index = 0; index < paper.exports.size(); ++index) {
        exports.push_back(sources.prepare(paper, index, options));
    }
    return exports;
}

PaperReport writeExports(Database& database, const std::vector<PreparedExport>& exports, const std::string& folder,
                         Replace replace, const Warn& warn)
{
    const auto bytes = mapped<std::string>(exports, [&](const PreparedExport& one) { return one.bytes(warn); });
    PaperReport report;
    for (std::size_t index = 0; index < exports.size(); ++index) {
        const PreparedExport& one = exports[index];
        const std::string path = folder + "/" + one.what().file;
        const auto [home, name] = folderAndName(path);
        const std::optional<ExportRecord> last = ExportLog(database).latestAt(home, name);
        std::string before = last ? last->digest : "";
        if (std::filesystem::is_regular_file(path)) {
            before = digestOf(readFile(path));
        }
        Exporter(database, one.experiments.front(), replace, warn).ofPaper(path, bytes[index], one.encoded());
        const std::size_t earlier = report.moved.rowCount();
        if (last && last->kind == export_kind::paper) {
            listMoved(one.what().file, decodePaperRecord(*last).numbers, one.numbers, report.moved);
        }
        const char* state = before == digestOf(bytes[index]) ? "same" : "changed";
        report.files.addRow({one.what().file, before.empty() ? "new" : state, report.moved.rowCount() - earlier});
        for (const std::int64_t experiment : one.experiments) {
            addUnique(report.experiments, experiment);
        }
        for (const Plot& part : one.composition.parts) {
            for (const std::string& remark : part.notes) {
                warn(one.what().file + ": " + remark);
            }
        }
    }
    return report;
}

} // namespace accelscope
