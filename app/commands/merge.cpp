#include "app/commands/command.h"

namespace accelscope {
namespace {

int merge(const Invocation& invocation)
{
    for (const std::string& path : invocation.arguments) {
        static_cast<void>(Database(path, Database::Open::Existing)); // so that a slip in the last stops all
    }
    Database database(invocation.databasePath());
    Table merged("experiments", {"file", "there", "experiment", "new", "title"});
    for (const std::string& path : invocation.arguments) {
        Database source(path, Database::Open::Existing);
        const std::vector<ExperimentSummary> all = source.list();
        for (auto one = all.rbegin(); one != all.rend(); ++one) {
            const auto [id, isNew] = database.copyFrom(source, one->id);
            merged.addRow({path, one->id, id, isNew, one->shownName()});
        }
    }
    invocation.print({merged});
    return 0;
}

} // namespace

Command mergeCommand()
{
    return {"merge", "FILE...", "Take in the experiments of other databases", 1, anyNumber, {}, merge};
}

} // namespace accelscope
