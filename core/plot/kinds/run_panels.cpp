#include "core/plot/kinds/run_panels.h"

#include "core/base/collections.h"
#include "core/plot/notes.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::plot {

namespace {

void addPanelsOf(const PlotInput& input, const std::vector<std::size_t>& runs, const AddPanel& add)
{
    const Comparison& comparison = input.comparison;
    const Names axes = varyingAxes(comparison, runs);
    for (const std::size_t run : runs) {
        if (const std::shared_ptr<const Details> details = input.source.details(comparison.runs()[run])) {
            add({.title = panelTitle(comparison, axes, run), .run = run}, details);
        }
    }
}

} // namespace

void addRunPanels(const PlotInput& input, Plot& plot, const AddPanel& add)
{
    const Comparison& comparison = input.comparison;
    // Runs that the user has selected outside the figure's own take their place, if they have something to show.
    std::vector<std::size_t> runs = input.focus.runs;
    std::erase_if(runs, [&](std::size_t run) { return run >= comparison.runs().size(); });
    runs.resize(std::min(runs.size(), mostRunsShown));
    plot.followsFocus = input.runs.size() < comparison.runs().size() || plot.followsFocus;
    if (!std::ranges::all_of(runs, [&](std::size_t run) { return contains(input.runs, run); })) {
        addPanelsOf(input, runs, add);
    }
    if (plot.panels.empty()) {
        const bool isOwn = std::ranges::any_of(runs, [&](std::size_t run) { return contains(input.runs, run); });
        const PlotFocus none;
        runs = fewRuns({comparison, input.runs, input.source, isOwn || runs.empty() ? input.focus : none}, plot);
        addPanelsOf(input, runs, add);
    } else {
        plot.notes = {"Shows the selected runs."};
    }
    if (plot.panels.empty()) {
        throw NothingToDraw("no run has such a " + kindName(plot.figure.kind));
    }
    auto drawn = mapped<std::size_t>(plot.panels, &Panel::run);
    std::ranges::sort(drawn);
    nameRuns(comparison, runs, plot);
    noteUndrawnRuns(comparison, runs, drawn, plot);
    std::erase_if(plot.legend, [](const LegendEntry& entry) { return entry.isHollow; });
}

std::string panelTitle(const Comparison& comparison, const Names& axes, std::size_t run)
{
    const auto key = mapped<Value>(axes, [&](const std::string& axis) {
        return comparison.isAxisOf(run, axis) ? comparison.field(run, axis) : Value();
    });
    return keyLabel(comparison, {}, axes, key, true);
}

void nameLayers(Plot& plot, const std::function<std::string(const Panel&)>& layerOf, const std::string& which)
{
    if (std::ranges::any_of(plot.panels, [&](const Panel& panel) { return layerOf(panel) != plot.subject; })) {
        for (Panel& panel : plot.panels) {
            panel.title += ": " + layerOf(panel);
        }
    } else if (!plot.subject.empty()) {
        const std::size_t count = plot.subjects.size();
        plot.scope.push_back("Layer " + plot.subject + (count > 1 ? fmt::format(", {} of {}.", which, count) : "."));
    }
}

Style categoryStyle(Plot& plot, const std::string& name, bool isPale, bool isUsed)
{
    auto entry = std::ranges::find(plot.legend, name, &LegendEntry::label);
    if (entry == plot.legend.end()) {
        const Style style{.hue = static_cast<int>(plot.legend.size()), .isPart = true};
        entry = plot.legend.insert(entry, {name, style, Shape::Bars, true, isPale, true});
    }
    entry->isHollow = entry->isHollow && !isUsed; // An entry stays hollow for as long as it is unused.
    return entry->style;
}

} // namespace accelscope::plot
