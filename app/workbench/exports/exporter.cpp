#include "app/workbench/exports/exporter.h"

#include "core/base/build_info.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/formats/latex_text.h"
#include "core/plot/figure_request.h"
#include "database/experiment_writer.h"
#include "database/export_log.h"
#include "database/history.h"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

namespace accelscope {

std::string digestWithFile(const std::string& digest, const std::string& name, const std::string& bytes)
{
    return digestOf(digest + digestOf(bytes) + name);
}

Exporter::Exporter(Database& database, std::int64_t experiment, Replace replace, Warn warn)
    : m_database(database), m_experiment(experiment), m_guard(database, experiment, replace), m_warn(std::move(warn))
{
    ExperimentWriter(database).freeze(experiment);
    m_digest = History(database).summary(experiment).digest;
}

void Exporter::figure(const Plot& plot, const PageSize& size, const std::string& path)
{
    write(path, figureBytes(plot, m_digest, size, path, m_warn), FileGuard::Name::Users, export_kind::figure,
          encodeRequest(requestOf(plot, size)));
}

void Exporter::runTable(const Comparison& comparison, const std::string& path)
{
    write(path, runTableBytes(comparison, path), FileGuard::Name::Users, export_kind::runs, "{}");
}

void Exporter::ofPaper(const std::string& path, const std::string& bytes, const std::string& request)
{
    write(path, bytes, FileGuard::Name::Ours, export_kind::paper, request);
}

std::vector<std::string> Exporter::figures(const std::vector<Plot>& plots, const PageSize& size,
                                           const std::string& folder)
{
    std::vector<std::string> paths;
    const auto take = [&](const Plot& plot, const std::string& name, const std::string& bytes) {
        write(paths.emplace_back(folder + "/" + name), bytes, FileGuard::Name::Ours, export_kind::figure,
              encodeRequest(requestOf(plot, size)));
    };
    drawFigures(plots, m_digest, size, m_warn, take);
    return paths;
}

std::vector<std::string> Exporter::files(const Comparison& comparison, ResultSource& source, const std::string& folder)
{
    std::vector<std::string> paths;
    std::string digest;
    forEachToolFile(comparison, source, [&](const std::string& name, const std::string& bytes) {
        m_guard.write(paths.emplace_back((std::filesystem::path(folder) / name).string()), bytes);
        digest = digestWithFile(digest, name, bytes);
    });
    record(folder.empty() ? "." : folder, export_kind::files, "{}", digest, {});
    return paths;
}

void Exporter::write(const std::string& path, const std::string& bytes, FileGuard::Name name, const char* kind,
                     const std::string& request)
{
    record(path, kind, request, digestOf(bytes), m_guard.write(path, bytes, name));
    if (const std::string warning = lowerCase(path).ends_with(".tex") ? latexWarning(bytes) : ""; !warning.empty()) {
        m_warn(warning);
    }
}

void Exporter::record(const std::string& path, const char* kind, const std::string& request, const std::string& digest,
                      const std::string& replaced)
{
    if (!m_database.connection().isReadOnly()) {
        const auto [folder, file] = folderAndName(path);
        ExportLog(m_database)
            .add({.experiment = m_experiment,
                  .folder = folder,
                  .file = file,
                  .kind = kind,
                  .request = request,
                  .digest = digest,
                  .programVersion = fmt::format("{} ({})", buildInfo().version, buildInfo().commit)},
                 replaced);
    } else if (!std::exchange(m_hasWarned, true)) {
        m_warn(m_database.path() +
               " is read-only, so the export is not recorded, and a replay will not write it again");
    }
}

} // namespace accelscope
