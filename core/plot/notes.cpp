#include "core/plot/notes.h"

#include "core/base/text.h"
#include "core/compare/field_reader.h"
#include "core/plot/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace accelscope {

std::string Plot::footnote() const
{
    return std::string(trimmed(joined(scope, " ") + " " + joined(notes, " ")));
}

namespace plot {
namespace {

/// Gives the value that all the runs with that field have. It is missing if they differ.
Value sharedValue(const Comparison& comparison, const std::vector<std::size_t>& runs, const std::string& name)
{
    FieldReader field(comparison, name);
    Value shared;
    for (const std::size_t run : runs) {
        const Value& value = field(run);
        if (shared.isMissing()) {
            shared = value;
        } else if (!value.isMissing() && value != shared) {
            return {};
        }
    }
    return shared;
}

} // namespace

void noteSelection(const Comparison& comparison, Figure figure, const std::vector<std::size_t>& runs, Plot& plot)
{
    std::map<std::string, std::set<int>> versions;
    std::map<Status, std::size_t> counts;
    for (const std::size_t index : runs) {
        const Run& run = comparison.runs()[index];
        versions[run.simulator].insert(run.modelVersion);
        ++counts[run.status];
    }
    for (const auto& [simulator, seen] : versions) {
        if (seen.size() > 1) {
            plot.notes.push_back(
                fmt::format("Mixes model versions {} and {} of {}, whose numbers may not be comparable.", *seen.begin(),
                            *seen.rbegin(), simulator));
        }
    }
    for (const Status status : {Status::Infeasible, Status::Partial}) {
        if (counts[status] > 0) {
            plot.notes.push_back(fmt::format("{} of {} runs {} {}.", counts[status], runs.size(),
                                             counts[status] == 1 ? "is" : "are", statusName(status)));
        }
    }
    // A filter on parameters is a choice of what to show. One on metrics drops runs that the reader may miss.
    const std::string filter = std::exchange(figure.filter, {});
    const std::vector<std::string> names =
        filter.empty() ? Names() : Expression(filter, fieldsOffered(comparison, figure.table)).fields();
    const Names& metrics = comparison.metricNames();
    if (std::find_first_of(names.begin(), names.end(), metrics.begin(), metrics.end()) != names.end()) {
        if (const std::size_t all = selectRuns(comparison, figure).size(); runs.size() < all) {
            plot.notes.push_back(fmt::format("Shows the {} of {} runs {}.", runs.size(), all,
                                             conditionInWords(comparison, figure.table, filter)));
        }
    }
}

void nameRuns(const Comparison& comparison, const std::vector<std::size_t>& runs, Plot& plot, const Names& more)
{
    const Renamer rename(plot.figure);
    Names shared;
    for (const std::string& axis : comparison.axes()) {
        const Value value = sharedValue(comparison, runs, axis);
        const auto sweepsIt = [&](std::size_t run) { return comparison.isAxisOf(run, axis); };
        // A case that the figure itself chooses has its author's own name for it, which tells a reader nothing.
        const bool isOwnCase = axis == "case" && value == plot.figure.caseName;
        if (!value.isMissing() && !isOwnCase && std::ranges::any_of(runs, sweepsIt)) {
            std::string label = valueInWords(comparison, {}, axis, value, true);
            rename(label);
            shared.push_back(axis == "case" ? "Case “" + label + "”" : label);
        }
    }
    shared.insert(shared.end(), more.begin(), more.end());
    std::erase(shared, "");
    if (!shared.empty()) {
        plot.scope.push_back(joined(shared, ", ") + ".");
    }
}

void noteUndrawnRuns(const Comparison& comparison, const std::vector<std::size_t>& runs,
                     const std::vector<std::size_t>& drawn, Plot& plot)
{
    const auto lacking = std::ranges::count_if(runs, [&](std::size_t run) {
        return comparison.runs()[run].status != Status::Infeasible && !std::ranges::binary_search(drawn, run);
    });
    if (lacking > 0) {
        plot.notes.push_back(
            fmt::format("{} of {} runs {} nothing to show here.", lacking, runs.size(), lacking == 1 ? "has" : "have"));
    }
}

} // namespace plot
} // namespace accelscope
