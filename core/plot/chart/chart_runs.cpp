#include "core/plot/chart/chart_runs.h"

#include "core/base/collections.h"
#include "core/model/declarations.h"
#include "core/plot/chart/cells.h"

#include <algorithm>

namespace accelscope::plot {
namespace {

constexpr std::size_t mostLoaded = 5000; ///< runs whose tables are read

/// Tables are loaded run by run, so a large sweep is shown through a few of its runs unless the figure aggregates.
bool isTooMany(const Comparison& comparison, const Figure& figure, const std::vector<std::size_t>& runs)
{
    if (figure.table.empty() || runs.size() <= mostSeries) {
        return false;
    }
    const Roles roles = assignRoles(comparison, figure, runs);
    const Names fields =
        concatenated({roles.series, roles.panels, figure.kind == FigureKind::Line ? Names() : roles.x});
    KeyList keys;
    for (std::size_t at = 0; at < runs.size() && keys.size() <= mostSeries; ++at) {
        keys.indexOf(comparison.fields(runs[at], fields));
    }
    return runs.size() > mostLoaded || keys.size() > mostSeries ||
           (figure.kind == FigureKind::Scatter && figure.over.empty());
}

} // namespace

std::vector<std::size_t> runsToChart(PlotInput input, Plot& plot)
{
    const Comparison& comparison = input.comparison;
    const Figure& figure = plot.figure;
    // A filter that reads both the table and a swept parameter has not yet dropped any runs, and must before a sample
    // is taken.
    if (!figure.filter.empty() && input.runs.size() <= mostLoaded && isTooMany(comparison, figure, input.runs)) {
        const Names read = Expression(figure.filter, fieldsOffered(comparison, figure.table)).fields();
        const auto isColumn = [&](const std::string& name) { return isTableColumn(comparison, figure.table, name); };
        if (std::ranges::any_of(read, isColumn) && std::ranges::find_first_of(read, comparison.axes()) != read.end()) {
            input.runs = gatherCells(comparison, figure, {}, input.runs, input.source).runs;
        }
    }
    return isTooMany(comparison, figure, input.runs) ? fewRuns(input, plot) : input.runs;
}

} // namespace accelscope::plot
