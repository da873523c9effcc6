#include "app/workbench/replay.h"

#include "app/commands/command.h"
#include "app/workbench/exports/export_replay.h"
#include "app/workbench/stored_results.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "database/history.h"

#include <fmt/core.h>

#include <array>

namespace accelscope {
namespace {

std::vector<std::int64_t> chosenExperiments(const Invocation& invocation, Database& database)
{
    if (invocation.has("--all") == !invocation.arguments.empty()) {
        throw InputError("name the experiments to replay, or give --all");
    }
    std::vector<std::int64_t> ids;
    for (const std::string& argument : invocation.arguments) {
        ids.push_back(findExperimentOrFigure(database, argument));
    }
    for (const ExperimentSummary& one :
         invocation.has("--all") ? History(database).list() : std::vector<ExperimentSummary>()) {
        ids.insert(ids.begin(), one.id);
    }
    return ids;
}

ReplayReport replayOne(const Invocation& invocation, Database& database, std::int64_t id, const RunnerOptions& options)
{
    try {
        return replay(database, *invocation.catalog, id, options);
    } catch (const std::runtime_error& error) {
        return {.discrepancies = {{.what = error.what()}}, .isComplete = true};
    }
}

/// Writes every figure of each experiment as ID-NAME.pdf, and returns the paths.
std::set<std::string> redrawFigures(const Invocation& invocation, Database& database,
                                    const std::vector<std::int64_t>& ids)
{
    std::set<std::string> paths;
    for (const std::int64_t id : ids) {
        StoredResults results(database, *invocation.catalog, id, StoredResults::Mode::ReadOnly);
        const Comparison comparison = invocation.compare(database, id);
        FileGuard guard(database, id, invocation.replace());
        drawFigures(plotsToExport(comparison, results, warn), comparison.experiment().summary.digest,
                    invocation.pageSize(), warn,
                    [&](const Plot& /*plot*/, const std::string& name, const std::string& bytes) {
                        const std::string path = fmt::format("{}/{}-{}", invocation.value("--figures"), id, name);
                        guard.write(path, bytes);
                        paths.insert(path);
                        writeStderr("Wrote " + path);
                    });
    }
    return paths;
}

/// Writes the recorded exports again. One that differs joins the report of its experiment.
Table checkExports(const Invocation& invocation, Database& database, const std::vector<std::int64_t>& ids,
                   std::map<std::int64_t, ReplayReport>& reports)
{
    constexpr std::array verdicts{"same", "DIFFERS", "not drawn"};
    Table table("exports", {"experiment", "export", "verdict", "written"});
    if (!invocation.has("--figures")) {
        return table;
    }
    for (const ReplayedExport& one : replayExports(database, *invocation.catalog, ids, invocation.value("--figures"),
                                                   invocation.replace(), redrawFigures(invocation, database, ids))) {
        const char* verdict = verdicts.at(static_cast<std::size_t>(one.verdict));
        table.addRow({one.record.experiment, one.record.file, verdict, one.path});
        if (one.verdict == ReplayedExport::Verdict::Same) {
            writeStderr("Wrote " + one.path + ", the same as it was exported");
            continue;
        }
        const std::string problem = fmt::format("the export {}: {}", inQuotes(one.record.file), one.problem);
        writeStderr(fmt::format("experiment {}: {}", one.record.experiment, problem));
        if (one.verdict == ReplayedExport::Verdict::Differs) {
            reports[one.record.experiment].discrepancies.push_back({.label = one.record.file, .what = problem});
        }
    }
    return table;
}

int replayAll(const Invocation& invocation)
{
    static_cast<void>(invocation.pageSize()); // a bad size is refused before the long work
    const RunnerOptions options = invocation.runnerOptions();
    Database database(invocation.databasePath(), Database::Open::AsSource);
    const std::vector<std::int64_t> ids = chosenExperiments(invocation, database);
    std::map<std::int64_t, ReplayReport> reports;
    for (const std::int64_t id : ids) {
        const ReplayReport& report = reports[id] = replayOne(invocation, database, id, options);
        if (!report.isComplete) {
            writeStderr("Stopped before the replay was complete.");
            return 1;
        }
        for (const Discrepancy& one : report.discrepancies) {
            writeStderr(fmt::format("experiment {}{}: {}", id,
                                    one.run == 0 ? "" : fmt::format(", run {} ({})", one.run, one.label), one.what));
        }
    }
    const Table exports = checkExports(invocation, database, ids, reports);
    Table verdicts("experiments", {"experiment", "verdict", "identical", "only_checked", "differing", "title"});
    Table problems("differences", {"experiment", "run", "which", "problem"});
    for (const std::int64_t id : ids) {
        const ReplayReport& report = reports[id];
        verdicts.addRow({id, report.discrepancies.empty() ? "verified" : "DIFFERS", report.identical,
                         report.onlyChecked, report.discrepancies.size(), History(database).summary(id).shownName()});
        for (const Discrepancy& one : report.discrepancies) {
            problems.addRow({id, one.run == 0 ? Value() : Value(one.run), one.label, one.what});
        }
    }
    if (verdicts.rowCount() == 0) {
        writeStderr("There are no experiments in " + database.path());
    }
    invocation.print(invocation.format == Format::Json ? std::vector{verdicts, problems, exports}
                                                       : std::vector{verdicts, exports});
    return problems.rowCount() == 0 ? 0 : 1;
}

} // namespace

Command replayCommand()
{
    return {"replay",
            "ID... | --all",
            "Compute stored experiments again, and verify every result",
            {0, anyNumber},
            {{"--all", "", "Every experiment in the database"},
             {"--figures", "DIR", "Also redraw every figure there, and write and check every export again"},
             sizeOption(),
             forceOption(),
             jobsOption()},
            replayAll};
}

} // namespace accelscope
