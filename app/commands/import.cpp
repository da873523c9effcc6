#include "app/commands/output/run_printer.h"
#include "app/workbench/importing.h"
#include "core/base/text.h"
#include "database/experiment_reader.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

int importTable(const Invocation& invocation)
{
    Database database(invocation.databasePath());
    const std::int64_t id = importRuns(database, *invocation.catalog, invocation.arguments[0],
                                       invocation.values("--parameter"), invocation.value("--name"));
    printStored(invocation, database, id);
    writeStderr("Taken as parameters, not as numbers to plot: " +
                joined(ExperimentReader(database).loadHeader(id).cases.at(0).axes, ", "));
    writeStderr(fmt::format("Stored as experiment {0}. 'accelscope run STUDY --with {0}' sets it beside a study.", id));
    return 0;
}

} // namespace

Command importCommand()
{
    return {"import",
            "FILE.csv",
            "Store your own numbers as runs marked external",
            {1, 1},
            {{"--parameter", "COLUMN", "Take this column of numbers as a parameter, not a metric"},
             {"--name", "TEXT", "Name the experiment"}},
            importTable};
}

} // namespace accelscope
