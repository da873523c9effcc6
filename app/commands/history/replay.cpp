#include "app/workbench/replay.h"

#include "app/commands/command.h"
#include "app/workbench/exporting.h"
#include "app/workbench/stored_results.h"
#include "core/base/error.h"
#include "database/experiment_reader.h"
#include "database/history.h"

#include <fmt/core.h>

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

int replayAll(const Invocation& invocation)
{
    const PageSize size = invocation.pageSize();
    const RunnerOptions options = invocation.runnerOptions();
    Database database(invocation.databasePath(), Database::Open::AsSource);
    Table verdicts("experiments", {"experiment", "verdict", "identical", "only_checked", "differing", "title"});
    Table problems("differences", {"experiment", "run", "which", "problem"});
    for (const std::int64_t id : chosenExperiments(invocation, database)) {
        const ReplayReport report = replayOne(invocation, database, id, options);
        if (!report.isComplete) {
            writeStderr("Stopped before the replay was complete.");
            return 1;
        }
        verdicts.addRow({id, report.discrepancies.empty() ? "verified" : "DIFFERS", report.identical,
                         report.onlyChecked, report.discrepancies.size(), History(database).summary(id).shownName()});
        for (const Discrepancy& one : report.discrepancies) {
            problems.addRow({id, one.run == 0 ? Value() : Value(one.run), one.label, one.what});
            writeStderr(fmt::format("experiment {}{}: {}", id,
                                    one.run == 0 ? "" : fmt::format(", run {} ({})", one.run, one.label), one.what));
        }
        if (invocation.has("--figures")) {
            StoredResults results(database, *invocation.catalog, id, StoredResults::Mode::ReadOnly);
            const std::string prefix = fmt::format("{}/{}-", invocation.value("--figures"), id);
            for (const std::string& path : exportAllFigures(invocation.compare(ExperimentReader(database).load(id)),
                                                            results, size, prefix, warn)) {
                writeStderr("Wrote " + path);
            }
        }
    }
    if (verdicts.rowCount() == 0) {
        writeStderr("There are no experiments in " + database.path());
    }
    invocation.print(invocation.format == Format::Json ? std::vector{verdicts, problems} : std::vector{verdicts});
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
             {"--figures", "DIR", "Also redraw every figure there"},
             sizeOption(),
             jobsOption()},
            replayAll};
}

} // namespace accelscope
