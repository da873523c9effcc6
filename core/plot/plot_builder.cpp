#include "core/plot/plot_builder.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/plot/chart/arrows.h"
#include "core/plot/notes.h"
#include "core/plot/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace accelscope {
namespace {

void checkRequiredKeys(const Figure& figure)
{
    plot::Names missing;
    for (const std::string_view name : split(traitsOf(figure.kind).requiredKeys, ' ')) {
        if (const FigureKey* key = findBy(figureKeys(), name, &FigureKey::name);
            key != nullptr && key->wordsIn(figure) == key->wordsIn({})) {
            missing.push_back(key->name);
        }
    }
    if (!missing.empty()) {
        throw InputError("choose the field to plot as " + joined(missing, ", and as "));
    }
}

void checkSource(const Comparison& comparison, const std::string& table, const std::string& caseName,
                 std::vector<std::string> expressions)
{
    if (!table.empty() && comparison.findTable(table) == nullptr) {
        throw InputError(unknownWord("table", table, comparison.tableNames()));
    }
    const auto cases = mapped<std::string>(comparison.experiment().cases, &CaseSummary::name);
    if (!caseName.empty() && !contains(cases, caseName)) {
        throw InputError(unknownWord("case", caseName, cases));
    }
    std::erase(expressions, "");
    const std::vector<std::string> known = fieldsOffered(comparison, table);
    for (const std::string& text : expressions) {
        static_cast<void>(Expression(text, known));
    }
}

void renameLabels(Plot& plot)
{
    const plot::Renamer rename(plot.figure);
    for (LegendEntry& entry : plot.legend) {
        rename(entry.label);
    }
    for (Panel& panel : plot.panels) {
        rename(panel.title);
        rename(panel.y.label);
        std::ranges::for_each(panel.x.categories, std::cref(rename));
        std::ranges::for_each(panel.y.categories, std::cref(rename));
    }
}

} // namespace

bool KindTraits::takes(std::string_view key) const
{
    const std::string keys =
        "name title tab kind table case filter rename legend notes serif " + requiredKeys + " " + optionalKeys;
    return contains(split(keys, ' '), key);
}

const KindTraits& traitsOf(FigureKind kind)
{
#define ACCELSCOPE_ROW(enumerator, word) &plot::word##Traits,
    constexpr std::array rows{ACCELSCOPE_FIGURE_KINDS(ACCELSCOPE_ROW)};
#undef ACCELSCOPE_ROW
    return *rows.at(static_cast<std::size_t>(kind));
}

Figure suggestedFigure(const Comparison& comparison)
{
    constexpr std::size_t mostBars = 24;
    constexpr std::size_t mostLines = 6;
    std::vector<std::string> metrics = comparison.headlineMetrics();
    metrics.resize(std::max<std::size_t>(metrics.size(), 1), "run");
    Figure figure{
        .name = "figure", .title = comparison.info(metrics[0]).label, .kind = FigureKind::Bar, .y = {metrics[0]}};
    // Cases sweep different things, so the figure starts with the first.
    if (const std::vector<CaseSummary>& cases = comparison.experiment().cases;
        cases.size() > 1 && !cases.front().axes.empty()) {
        figure.caseName = cases.front().name;
    }
    const std::vector<std::size_t> runs = plot::selectRuns(comparison, figure);
    std::size_t series = 1;
    std::size_t points = 0; // on the last swept number, which a line would run along
    for (const std::string& axis : plot::varyingAxes(comparison, runs)) {
        std::set<Value> values;
        for (const std::size_t run : comparison.isReplicate(axis) ? std::vector<std::size_t>() : runs) {
            values.insert(comparison.field(run, axis));
        }
        series *= std::max<std::size_t>(values.size(), 1);
        points = !values.empty() && values.rbegin()->isNumber() ? values.size() : points;
    }
    if (points > 3 && series / points <= mostLines) {
        figure.kind = FigureKind::Line;
    } else if (series > mostBars && metrics.size() > 1) {
        // Two measures of one thing, such as latency and cycles, would give a straight line.
        const auto costs = std::find_if(metrics.begin() + 1, metrics.end(), [&](const std::string& metric) {
            const std::string unit = comparison.info(metric).unit;
            return unit.ends_with('J') || unit.starts_with("mm");
        });
        figure.kind = FigureKind::Scatter;
        figure.x = costs != metrics.end() ? *costs : metrics[1];
        figure.pareto = true;
    } else {
        figure.values = true;
    }
    return figure;
}

std::vector<std::string> fieldsOffered(const Comparison& comparison, const std::string& table)
{
    const TableDeclaration* declared = comparison.findTable(table);
    std::vector<std::string> names = declared != nullptr ? declaredNames(declared->columns) : plot::Names();
    std::ranges::remove_copy_if(comparison.fieldNames(), std::back_inserter(names),
                                [&](const std::string& name) { return plot::isTableColumn(comparison, table, name); });
    return names;
}

void applyZoom(Plot& plot, const std::vector<PanelZoom>& zoom)
{
    const auto fix = [](PlotAxis& axis, double low, double high) {
        if (std::isfinite(high - low) && high - low > std::abs(low) * 1e-14 && (!axis.isLogarithmic || low > 0)) {
            axis.low = low;
            axis.high = high;
            axis.isLowFixed = axis.isHighFixed = true;
        }
    };
    plot.focus.zoom = zoom;
    for (LegendEntry& entry : plot.legend) {
        entry.lineEnd = zoom.empty() ? entry.lineEnd : std::nullopt;
    }
    for (std::size_t index = 0; index < std::min(zoom.size(), plot.panels.size()); ++index) {
        fix(plot.panels[index].x, zoom[index].xLow, zoom[index].xHigh);
        fix(plot.panels[index].y, zoom[index].yLow, zoom[index].yHigh);
    }
}

void checkFigure(const Comparison& comparison, const Figure& figure)
{
    try {
        checkRequiredKeys(figure);
        checkSource(comparison, traitsOf(figure.kind).needsDetails ? "" : figure.table, figure.caseName,
                    concatenated({{figure.x, figure.z, figure.panels, figure.filter, figure.along, figure.hollow,
                                   figure.pointLabels, figure.sort},
                                  figure.rows,
                                  figure.y,
                                  figure.yRange,
                                  figure.series,
                                  figure.over}));
        if (!figure.yRange.empty() && figure.yRange.size() != 2) {
            throw InputError("y_range takes two fields: the low end and the high end");
        }
        for (const Overlay& overlay : figure.overlays) {
            checkSource(comparison, overlay.table, overlay.caseName,
                        concatenated({overlay.series, {overlay.x, overlay.y, overlay.filter}}));
        }
        for (const ReferenceLine& line : figure.lines) {
            checkSource(comparison, {}, {}, {line.value});
        }
    } catch (const InputError& error) {
        throw InputError(fmt::format("the figure {}: {}", inQuotes(figure.name), error.what()), "figures");
    }
}

Plot buildPlot(const Comparison& comparison, const Figure& figure, ResultSource& source, const PlotFocus& focus)
{
    Plot plot{.figure = figure, .focus = focus};
    try {
        checkFigure(comparison, figure);
        Figure ofRuns = figure;
        ofRuns.table = traitsOf(figure.kind).needsDetails ? "" : figure.table;
        const PlotInput input{comparison, plot::selectRuns(comparison, ofRuns), source, focus};
        if (input.runs.empty() && !figure.filter.empty()) {
            throw plot::NothingToDraw(
                fmt::format("no run meets its filter, {}. Edit the figure to change it", figure.filter));
        }
        plot::noteSelection(comparison, ofRuns, input.runs, plot);
        traitsOf(figure.kind).build(input, plot);
        renameLabels(plot);
        plot::noteLostArrows(plot);
        applyZoom(plot, focus.zoom);
    } catch (const plot::NothingToDraw& reason) {
        return {.figure = figure,
                .problem = fmt::format("the figure {} has nothing to draw: {}", inQuotes(figure.name), reason.what())};
    } catch (const InputError& error) {
        return {.figure = figure, .problem = error.what()};
    }
    return plot;
}

} // namespace accelscope
