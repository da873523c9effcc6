#include "app/commands/command.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "database/history.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

int deleteExperiments(const Invocation& invocation)
{
    if (invocation.arguments.empty() && !invocation.has("--purge")) {
        throw InputError("name the experiments, or give --purge");
    }
    const bool isUndo = invocation.has("--undo");
    Database database(invocation.databasePath(), Database::Open::Existing);
    std::vector<std::int64_t> ids;
    for (const std::string& argument : invocation.arguments) {
        ids.push_back(isUndo && parseInteger(argument) ? *parseInteger(argument) : History(database).find(argument));
    }
    for (const std::int64_t id : ids) {
        History(database).setDeleted(id, !isUndo);
    }
    if (invocation.has("--purge")) {
        writeStderr(fmt::format("Destroyed {} deleted experiments.", History(database).purge()));
    } else if (!isUndo) {
        writeStderr("Deleted. Until 'delete --purge', the same command with --undo brings them back.");
    }
    return 0;
}

} // namespace

Command deleteCommand()
{
    return {
        "delete",
        "ID...",
        "Remove experiments from the history",
        {0, anyNumber},
        {{"--undo", "", "Bring them back"}, {"--purge", "", "Destroy all deleted experiments, and free their space"}},
        deleteExperiments};
}

} // namespace accelscope
