#include "app/commands/command.h"
#include "app/workbench/merging.h"

namespace accelscope {
namespace {

int merge(const Invocation& invocation)
{
    for (const std::string& path : invocation.arguments) {
        static_cast<void>(Database(path, Database::Open::AsSource)); // so that a slip in the last stops all
    }
    Database database(invocation.databasePath());
    Table merged("experiments", {"file", "there", "experiment", "new", "title"});
    const MergeReport report = mergeDatabases(database, invocation.arguments);
    for (const MergedExperiment& one : report.experiments) {
        merged.addRow({one.path, one.there.id, one.experiment, one.isNew, one.there.shownName()});
    }
    invocation.print({merged});
    for (const std::string& warning : report.warnings) {
        warn(warning);
    }
    return 0;
}

} // namespace

Command mergeCommand()
{
    return {"merge",        "FILE...", "Take in the experiments of other databases, and join shards",
            {1, anyNumber}, {},        merge};
}

} // namespace accelscope
