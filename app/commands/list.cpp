#include "app/commands/command.h"
#include "core/base/text.h"

#include <filesystem>

namespace accelscope {
namespace {

int list(const Invocation& invocation)
{
    std::vector<ExperimentSummary> found;
    if (std::error_code error; std::filesystem::exists(invocation.databasePath(), error)) {
        found = Database(invocation.databasePath(), Database::Open::Existing)
                    .list({.search = joined(invocation.arguments, " "), .latestOnly = invocation.has("--latest")});
    }
    constexpr std::size_t shortDigest = 12;
    Table table("experiments", {"experiment", "created", "state", "runs", "lineage", "digest", "title", "notes"});
    for (auto one = found.rbegin(); one != found.rend(); ++one) {
        table.addRow({one->id, one->created, one->state, one->runCount, one->lineage,
                      invocation.format == Format::Table ? one->digest.substr(0, shortDigest) : one->digest,
                      one->shownName(), one->notes});
    }
    if (found.empty()) {
        note((invocation.arguments.empty() ? "There are no experiments in " : "No experiment matches in ") +
             invocation.databasePath());
    }
    invocation.print({table});
    return 0;
}

} // namespace

Command listCommand()
{
    return {"list", "[SEARCH ...]", "List stored experiments, or search them: tpu 'latency_p99_ms<50'",
            0,      anyNumber,      {{"--latest", "", "Only the last revision of each study"}},
            list};
}

} // namespace accelscope
