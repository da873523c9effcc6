#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/plot/chart/chart.h"
#include "core/plot/styles.h"

#include <algorithm>

namespace accelscope::plot {
namespace {

/// A category has one style in all panels, by its name.
void addCategory(Plot& plot, Panel& panel, const std::string& name, bool isPale, bool isUsed)
{
    auto entry = std::find_if(plot.legend.begin(), plot.legend.end(),
                              [&](const LegendEntry& known) { return known.label == name; });
    if (entry == plot.legend.end()) {
        const Style style{.hue = static_cast<int>(plot.legend.size())};
        entry = plot.legend.insert(entry, {name, style, Shape::Bars, true, isPale, true});
    }
    entry->isHollow = entry->isHollow && !isUsed; // marks the unused, which are dropped at the end
    panel.categoryStyles.push_back(entry->style);
}

void shadeSpanCategories(Plot& plot)
{
    spreadGreys(plot.legend);
    for (const LegendEntry& entry : plot.legend) {
        for (Panel& panel : plot.panels) {
            std::replace(panel.categoryStyles.begin(), panel.categoryStyles.end(), Style{entry.style.hue}, entry.style);
        }
    }
}

void addTimeline(Plot& plot, Panel panel)
{
    const Timeline& timeline = *panel.timeline;
    std::vector<bool> isUsed(timeline.categories.size());
    panel.x.high = 1;
    for (const Track& track : timeline.tracks) {
        panel.y.categories.push_back(track.name);
        for (const Span& span : track.spans) {
            isUsed[static_cast<std::size_t>(span.category)] = true;
        }
        panel.x.high = std::max(panel.x.high, track.spans.empty() ? 0 : static_cast<double>(track.spans.back().endNs));
    }
    for (std::size_t index = 0; index < isUsed.size(); ++index) {
        addCategory(plot, panel, timeline.categories[index].name, timeline.categories[index].isWaste, isUsed[index]);
    }
    panel.y.low = -0.5;
    panel.y.high = static_cast<double>(timeline.tracks.size()) - 0.5;
    panel.y.isLowFixed = panel.y.isHighFixed = true;
    if (timeline.isCut) {
        panel.title += panel.title.empty() ? "First part only" : " (first part)";
    }
    plot.panels.push_back(std::move(panel));
}

/// The axis stays in nanoseconds, and the painter picks the unit as the user zooms. A figure's limits are in ms.
void shareTimeAxis(Plot& plot)
{
    constexpr double nsPerMs = 1e6;
    double longest = 0;
    double earliestCut = std::numeric_limits<double>::max();
    for (const Panel& panel : plot.panels) {
        longest = std::max(longest, panel.x.high);
        earliestCut = panel.timeline->isCut ? std::min(earliestCut, panel.x.high) : earliestCut;
    }
    const double low = plot.figure.xMin.value_or(0) * nsPerMs;
    const double high = plot.figure.xMax ? *plot.figure.xMax * nsPerMs : std::min(longest, earliestCut);
    for (Panel& panel : plot.panels) {
        panel.x = {.label = "Time",
                   .unit = "ns",
                   .low = low,
                   .high = std::max(high, low + 1),
                   .isLowFixed = true,
                   .isHighFixed = true};
    }
}

/// Marks the nodes of `own` that are not in the longest subsequence that it shares with `other`.
std::vector<bool> differingNodes(const std::vector<TreeNode>& own, const std::vector<TreeNode>& other)
{
    constexpr std::size_t mostCompared = 1000;
    std::vector<bool> differs(own.size());
    if (std::max(own.size(), other.size()) > mostCompared) {
        return differs;
    }
    const auto same = [&](std::size_t a, std::size_t b) {
        return own[a].label == other[b].label && own[a].note == other[b].note && own[a].category == other[b].category;
    };
    std::vector<std::vector<int>> shared(own.size() + 1, std::vector<int>(other.size() + 1));
    for (std::size_t a = own.size(); a-- > 0;) {
        for (std::size_t b = other.size(); b-- > 0;) {
            shared[a][b] = same(a, b) ? shared[a + 1][b + 1] + 1 : std::max(shared[a + 1][b], shared[a][b + 1]);
        }
    }
    for (std::size_t a = 0, b = 0; a < own.size();) {
        if (b < other.size() && same(a, b)) {
            ++a;
            ++b;
        } else if (b < other.size() && shared[a][b + 1] > shared[a + 1][b]) {
            ++b;
        } else {
            differs[a++] = true;
        }
    }
    return differs;
}

void markDifferences(Plot& plot)
{
    for (std::size_t index = 0; plot.panels.size() > 1 && index < plot.panels.size(); ++index) {
        const Diagram& own = *plot.panels[index].diagram;
        const Diagram& other = *plot.panels[index == 0 ? 1 : 0].diagram;
        std::vector<bool>& differs = plot.panels[index].differs;
        differs = differingNodes(own.nodes, other.nodes);
        const bool isSameGrid = own.gridColumns == other.gridColumns && own.cells.size() == other.cells.size();
        for (std::size_t cell = 0; cell < own.cells.size(); ++cell) {
            differs.push_back(isSameGrid && (own.cells[cell] < 0) != (other.cells[cell] < 0));
        }
    }
}

void addDiagrams(Plot& plot, Panel panel, const std::shared_ptr<const Details>& details)
{
    for (const Diagram& diagram : details->diagrams) {
        if (diagram.name != plot.figure.table && !plot.figure.table.empty()) {
            continue;
        }
        if (std::count(plot.subjects.begin(), plot.subjects.end(), diagram.subject) == 0) {
            plot.subjects.push_back(diagram.subject);
        }
        if (!panel.diagram || (diagram.subject == plot.subject && panel.diagram->subject != plot.subject)) {
            panel.diagram = {details, &diagram};
        }
    }
    if (panel.diagram) {
        plot.subject = plot.panels.empty() ? panel.diagram->subject : plot.subject;
        if (panel.diagram->subject != plot.subject) {
            panel.title += ": " + panel.diagram->subject;
        }
        for (const std::string& category : panel.diagram->categories) {
            addCategory(plot, panel, category, false,
                        panel.diagram->gridColumns > 0 && panel.diagram->categories.size() <= 8);
        }
        plot.panels.push_back(std::move(panel));
    }
}

} // namespace

void buildRunPanels(const Comparison& comparison, const std::vector<std::size_t>& runs, ResultSource& source,
                    const std::string& subject, Plot& plot)
{
    const bool isTimeline = plot.figure.kind == "timeline";
    const Names axes = varyingAxes(comparison, runs);
    plot.subject = subject;
    for (const std::size_t run : runs) {
        const std::shared_ptr<const Details> details = source.details(comparison.runs()[run]);
        if (!details) {
            continue;
        }
        Key key;
        for (const std::string& axis : axes) {
            key.push_back(comparison.isAxisOf(run, axis) ? comparison.field(run, axis) : Value());
        }
        Panel panel{.title = keyLabel(comparison, {}, axes, key, true), .run = run};
        if (!isTimeline) {
            addDiagrams(plot, std::move(panel), details);
            continue;
        }
        const auto timeline =
            std::find_if(details->timelines.begin(), details->timelines.end(), [&](const Timeline& one) {
                return !one.tracks.empty() && (one.name == plot.figure.table || plot.figure.table.empty());
            });
        if (timeline != details->timelines.end()) {
            panel.timeline = {details, &*timeline};
            addTimeline(plot, std::move(panel));
        }
    }
    if (plot.panels.empty()) {
        throw NothingToDraw("no run has such a " + plot.figure.kind);
    }
    std::erase_if(plot.legend, [](const LegendEntry& entry) { return entry.isHollow; });
    if (isTimeline) {
        shareTimeAxis(plot);
        shadeSpanCategories(plot);
    } else {
        markDifferences(plot);
    }
}

} // namespace accelscope::plot
