#include "app/commands/command.h"
#include "core/base/error.h"
#include "database/history.h"

namespace accelscope {
namespace {

int annotate(const Invocation& invocation)
{
    if (!invocation.has("--name") && !invocation.has("--notes")) {
        throw InputError("give --name, --notes or both");
    }
    Database database(invocation.databasePath(), Database::Open::Existing);
    const ExperimentSummary about = History(database).summary(History(database).find(invocation.arguments[0]));
    History(database).annotate(about.id, invocation.has("--name") ? invocation.value("--name") : about.name,
                               invocation.has("--notes") ? invocation.value("--notes") : about.notes);
    return 0;
}

} // namespace

Command annotateCommand()
{
    return {
        "annotate",
        "ID",
        "Give an experiment a name or notes",
        {1, 1},
        {{"--name", "TEXT", "Its name in the history"}, {"--notes", "TEXT", "Anything that you want to find it by"}},
        annotate};
}

} // namespace accelscope
