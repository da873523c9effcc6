#include "core/plot/plot_builder.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/plot/chart/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace accelscope {
namespace {

bool showsRuns(const Figure& figure)
{
    return figure.kind == "timeline" || figure.kind == "diagram";
}

void checkSource(const Comparison& comparison, const std::string& table, const std::string& caseName,
                 std::vector<std::string> expressions)
{
    if (!table.empty() && comparison.findTable(table) == nullptr) {
        std::vector<std::string> tables;
        for (const Descriptor* descriptor : comparison.descriptors()) {
            for (const TableDeclaration& declared : descriptor->tables) {
                tables.push_back(declared.name);
            }
        }
        throw InputError(unknownWord("table", table, tables));
    }
    std::vector<std::string> cases;
    for (const CaseSummary& one : comparison.experiment().cases) {
        cases.push_back(one.name);
    }
    if (!caseName.empty() && std::count(cases.begin(), cases.end(), caseName) == 0) {
        throw InputError(unknownWord("case", caseName, cases));
    }
    std::erase(expressions, "");
    const std::vector<std::string> known = fieldsOffered(comparison, table);
    for (const std::string& text : expressions) {
        static_cast<void>(Expression(text, known));
    }
}

void addNotes(const Comparison& comparison, const std::vector<std::size_t>& runs, Plot& plot)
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
}

/// A filter on parameters is a choice of what to show. One on metrics drops runs that the reader may miss.
void noteFilteredOut(const Comparison& comparison, Figure figure, std::size_t kept, Plot& plot)
{
    const std::string filter = std::exchange(figure.filter, {});
    const std::vector<std::string> names =
        filter.empty() ? plot::Names() : Expression(filter, fieldsOffered(comparison, figure.table)).fields();
    const plot::Names& metrics = comparison.metricNames();
    if (std::find_first_of(names.begin(), names.end(), metrics.begin(), metrics.end()) != names.end()) {
        if (const std::size_t all = plot::selectRuns(comparison, figure).size(); kept < all) {
            plot.notes.push_back(fmt::format("Shows the {} of {} runs that meet: {}.", kept, all, filter));
        }
    }
}

/// Applies each "old=new" to the names of series, categories and panels.
void rename(Plot& plot)
{
    std::map<std::string, std::string> names;
    for (const std::string& rule : plot.figure.rename) {
        const Assignment one = parseAssignment(rule);
        names[one.name] = one.text;
    }
    const auto apply = [&](std::string& name) { name = names.contains(name) ? names[name] : name; };
    for (LegendEntry& entry : plot.legend) {
        apply(entry.label);
    }
    for (Panel& panel : plot.panels) {
        apply(panel.title);
        std::for_each(panel.x.categories.begin(), panel.x.categories.end(), apply);
        std::for_each(panel.y.categories.begin(), panel.y.categories.end(), apply);
        for (Series& series : panel.series) {
            apply(series.label);
        }
    }
}

/// Tables are loaded run by run, so a large sweep is shown through a few of its runs unless the figure aggregates.
bool isTooMany(const Comparison& comparison, const Figure& figure, const std::vector<std::size_t>& runs)
{
    constexpr std::size_t mostAsSeries = 24;
    constexpr std::size_t mostLoaded = 5000;
    if (figure.table.empty() || runs.size() <= mostAsSeries) {
        return false;
    }
    const plot::Roles roles = plot::assignRoles(comparison, figure, runs);
    plot::KeyList keys;
    for (std::size_t at = 0; at < runs.size() && keys.size() <= mostAsSeries; ++at) {
        plot::Key key;
        for (const plot::Names* fields :
             {&roles.series, &roles.panels, figure.kind == "line" ? &roles.series : &roles.x}) {
            for (const std::string& field : *fields) {
                key.push_back(comparison.field(runs[at], field));
            }
        }
        keys.indexOf(key);
    }
    return runs.size() > mostLoaded || keys.size() > mostAsSeries || (figure.kind == "scatter" && figure.over.empty());
}

} // namespace

std::vector<std::string> fieldsOffered(const Comparison& comparison, const std::string& table)
{
    std::vector<std::string> names;
    if (const TableDeclaration* declared = comparison.findTable(table)) {
        for (const Metric& column : declared->columns) {
            names.push_back(column.name);
        }
    }
    for (const std::string& name : comparison.fieldNames()) {
        if (!plot::isTableColumn(comparison, table, name)) {
            names.push_back(name);
        }
    }
    return names;
}

void checkFigure(const Comparison& comparison, const Figure& figure)
{
    try {
        if (!showsRuns(figure) &&
            (figure.y.empty() || (figure.kind == "heatmap" && (figure.x.empty() || figure.z.empty())))) {
            throw InputError(figure.kind == "heatmap" ? "choose its x, its y and its colour"
                                                      : "choose the field to plot as y");
        }
        std::vector<std::string> texts{figure.x,     figure.z,      figure.panels,     figure.filter,
                                       figure.along, figure.hollow, figure.pointLabels};
        for (const std::vector<std::string>* list : {&figure.y, &figure.series, &figure.over}) {
            texts.insert(texts.end(), list->begin(), list->end());
        }
        checkSource(comparison, showsRuns(figure) ? "" : figure.table, figure.caseName, std::move(texts));
        for (const Overlay& overlay : figure.overlays) {
            texts = overlay.series;
            texts.insert(texts.end(), {overlay.x, overlay.y, overlay.filter});
            checkSource(comparison, overlay.table, overlay.caseName, std::move(texts));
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
    Plot plot{.figure = figure};
    try {
        checkFigure(comparison, figure);
        Figure ofRuns = figure;
        ofRuns.table = showsRuns(figure) ? "" : figure.table;
        std::vector<std::size_t> runs = plot::selectRuns(comparison, ofRuns);
        addNotes(comparison, runs, plot);
        noteFilteredOut(comparison, ofRuns, runs.size(), plot);
        if (showsRuns(figure) || isTooMany(comparison, figure, runs)) {
            const std::size_t notes = plot.notes.size();
            runs = plot::fewRuns(comparison, runs, focus, plot.notes);
            plot.followsFocus = plot.notes.size() > notes || figure.kind == "diagram";
        }
        if (showsRuns(figure)) {
            plot::buildRunPanels(comparison, runs, source, focus.subject, plot);
        } else {
            plot::buildChart(comparison, runs, source, plot);
        }
        rename(plot);
    } catch (const plot::NothingToDraw& reason) {
        return {.figure = figure,
                .problem = fmt::format("the figure {} has nothing to draw: {}", inQuotes(figure.name), reason.what())};
    } catch (const InputError& error) {
        return {.figure = figure, .problem = error.what()};
    }
    return plot;
}

} // namespace accelscope
