#include "app/commands/command.h"
#include "app/workbench/exports/exporting.h"
#include "app/workbench/exports/plain_tables.h"
#include "core/base/error.h"
#include "database/experiment_reader.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

int writeTables(const Invocation& invocation)
{
    const std::string output = invocation.value("--output");
    if (output.empty() && invocation.format != Format::Json) {
        throw InputError("say where to write the tables: -o FILE for SQLite, or --format json to print them");
    }
    Database database(invocation.databasePath(), Database::Open::Existing);
    const Comparison comparison =
        invocation.compare(database, findExperimentOrFigure(database, invocation.arguments[0]));
    const TableSource source = [&](const Run& run) { return ExperimentReader(database).withTables(run); };
    const TidyTables tidy(comparison, source, invocation.values("--table"));
    if (output.empty()) {
        writeStdout(columnsAsJson(tidy));
    } else {
        invocation.print({writePlainTables(database, tidy, output, invocation.replace())});
        writeStderr("Wrote " + output);
    }
    if (const ExperimentSummary& about = comparison.experiment().summary; about.state != ExperimentState::Complete) {
        warn(fmt::format("experiment {} is {}, so runs are missing", about.id, stateName(about.state)));
    }
    return 0;
}

} // namespace

Command tablesCommand()
{
    return {"tables",
            "ID -o FILE",
            "Write an experiment's runs and their tables as plain SQL tables",
            {1, 1},
            {{"-o,--output", "FILE", "The SQLite file. Without it, --format json prints the tables by column"},
             {"--table", "NAME", "Only this table; it may be given again"},
             forceOption()},
            writeTables};
}

} // namespace accelscope
