#include "app/commands/command.h"
#include "app/workbench/exports/exporting.h"
#include "core/compare/run_tables.h"

namespace accelscope {
namespace {

int diff(const Invocation& invocation)
{
    Database database(invocation.databasePath(), Database::Open::Existing);
    const Comparison a = invocation.compare(database, findExperimentOrFigure(database, invocation.arguments[0]));
    const Comparison b = invocation.compare(database, findExperimentOrFigure(database, invocation.arguments[1]));
    const Table table = differences(a, b, invocation.format == Format::Csv);
    if (table.rowCount() == 0 && invocation.format == Format::Table) {
        writeStdout("The two have the same parameters and metrics.\n");
    }
    invocation.print({table});
    return 0;
}

} // namespace

Command diffCommand()
{
    return {"diff", "ID ID", "Show the parameters and metrics that differ between two experiments", {2, 2}, {}, diff};
}

} // namespace accelscope
