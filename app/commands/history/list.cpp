#include "app/commands/command.h"
#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/terms.h"
#include "core/model/declarations.h"
#include "database/history.h"

#include <algorithm>
#include <filesystem>

namespace accelscope {
namespace {

/// Imported runs may have any field, so one that no simulator declares is only a likely reason for finding nothing.
void hintAtUnknownFields(const std::string& search, const Catalog& catalog)
{
    std::vector<std::string> known{"simulator", "status"};
    for (const auto& simulator : catalog.simulators()) {
        const Descriptor& descriptor = simulator->descriptor();
        known = concatenated({known, declaredNames(descriptor.parameters), declaredNames(descriptor.metrics)});
    }
    for (const Term& term : parseTerms(search)) {
        const std::size_t dot = term.name.find('.'); // a family's name ends with one
        const std::string name = dot == std::string::npos ? term.name : term.name.substr(0, dot + 1);
        if (!name.empty() && !contains(known, name)) {
            const std::string nearest = nearestWord(name, known);
            writeStderr("No simulator has a parameter or metric " + inQuotes(term.name) +
                        (nearest.empty() ? "" : ". Did you mean " + inQuotes(nearest) + "?"));
        }
    }
}

int list(const Invocation& invocation)
{
    std::vector<ExperimentSummary> found;
    if (std::error_code error; std::filesystem::exists(invocation.databasePath(), error)) {
        Database database(invocation.databasePath(), Database::Open::Existing);
        found = History(database).list(
            {.search = joined(invocation.arguments, " "), .latestOnly = invocation.has("--latest")});
    }
    constexpr std::size_t shortDigest = 12;
    Table table("experiments", {"experiment", "created", "state", "runs", "lineage", "digest", "title", "notes"});
    std::ranges::reverse(found); // the newest last, next to the prompt
    for (const ExperimentSummary& one : found) {
        table.addRow({one.id, one.created, stateName(one.state), one.runCount, one.lineage,
                      invocation.format == Format::Table ? one.digest.substr(0, shortDigest) : one.digest,
                      one.shownName(), one.notes});
    }
    if (found.empty()) {
        writeStderr((invocation.arguments.empty() ? "There are no experiments in " : "No experiment matches in ") +
                    invocation.databasePath());
        hintAtUnknownFields(joined(invocation.arguments, " "), *invocation.catalog);
    }
    invocation.print({table});
    return 0;
}

} // namespace

Command listCommand()
{
    return {"list",
            "[SEARCH ...]",
            "List stored experiments, or search them: tpu 'latency_p99_ms<50'",
            {0, anyNumber},
            {{"--latest", "", "Only the last revision of each study"}},
            list};
}

} // namespace accelscope
