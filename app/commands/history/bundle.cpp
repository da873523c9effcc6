#include "app/commands/command.h"
#include "app/workbench/exports/exporting.h"
#include "app/workbench/paper/paper_sources.h"
#include "core/base/error.h"
#include "database/transfer.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

int bundle(const Invocation& invocation)
{
    const std::string output = invocation.value("--output");
    if (output.empty()) {
        throw InputError("say where to write the bundle: -o FILE");
    }
    Database database(invocation.databasePath(), Database::Open::Existing);
    std::vector<std::int64_t> ids;
    for (const std::string& argument : invocation.arguments) {
        ids.push_back(findExperimentOrFigure(database, argument));
    }
    ids = withSourcesOfExports(database, ids);
    if (const std::int64_t leftOut = Transfer(database).bundle(ids, output, invocation.has("--force")); leftOut > 0) {
        warn(fmt::format("{} held {} more of the experiments of {}. To keep them in it, name them too", output, leftOut,
                         database.path()));
    }
    writeStderr("Wrote " + output + ". Anyone can verify it with: accelscope replay --all --figures DIR --db " +
                output);
    Invocation listing{.options = {{"--db", {output}}}, .format = invocation.format};
    return listCommand().run(listing);
}

} // namespace

Command bundleCommand()
{
    return {"bundle",
            "ID... -o FILE",
            "Write a database with those experiments alone",
            {1, anyNumber},
            {{"-o,--output", "FILE", "The new database"},
             {"--force", "", "Replace the file even if experiments are lost with it"}},
            bundle};
}

} // namespace accelscope
