#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/compare/phrases.h"
#include "core/plot/chart/chart_draft.h"
#include "core/plot/notes.h"
#include "core/plot/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

// What a chart says beside its axes: its legend and its footnote.
namespace accelscope::plot {
namespace {

template <typename Predicate>
std::ptrdiff_t countPoints(const Plot& plot, const Predicate& counts)
{
    std::ptrdiff_t count = 0;
    for (const Panel& panel : plot.panels) {
        for (const Series& series : panel.as<Chart>().series) {
            count += std::ranges::count_if(series.points, [&](const PlotPoint& point) { return counts(panel, point); });
        }
    }
    return count;
}

double shareOfAxis(const PlotAxis& axis, double value)
{
    return axis.isLogarithmic ? std::log(value / axis.low) / std::log(axis.high / axis.low)
                              : (value - axis.low) / (axis.high - axis.low);
}

/// Gives the y at which an entry's line leaves the panel on the right, if it does.
std::optional<double> endOfLine(const Panel& panel, const LegendEntry& entry)
{
    constexpr std::size_t longestLabel = 26;
    for (const Series& series : panel.as<Chart>().series) {
        if (series.style == entry.style && series.shape == entry.shape && !series.points.empty()) {
            const double across = shareOfAxis(panel.x, series.points.back().x);
            const double up = shareOfAxis(panel.y, series.points.back().y);
            if (across > 0.97 && across < 1.001 && up >= 0 && up < 1.001 && entry.label.size() <= longestLabel) {
                return series.points.back().y;
            }
        }
    }
    return std::nullopt;
}

/// A few lines are named at their ends, if all reach the right edge and no two end at one place.
void labelLineEnds(Plot& plot)
{
    constexpr std::size_t mostLines = 5;
    std::vector<LegendEntry> legend = plot.legend;
    std::vector<double> heights;
    for (LegendEntry& entry : legend) {
        if (entry.style.hue >= 0 &&
            (entry.shape == Shape::Line || entry.shape == Shape::Curve || entry.shape == Shape::Steps)) {
            entry.lineEnd = endOfLine(plot.panels.back(), entry);
            if (!entry.lineEnd) {
                return;
            }
            heights.push_back(shareOfAxis(plot.panels.back().y, *entry.lineEnd));
        }
    }
    std::ranges::sort(heights);
    const auto meet = [](double below, double above) { return above - below < 0.015; };
    if (heights.size() >= 2 && heights.size() <= mostLines &&
        std::ranges::adjacent_find(heights, meet) == heights.end()) {
        plot.legend = std::move(legend);
    }
}

} // namespace

void ChartDraft::finishLegend(const Cells& cells)
{
    const auto isHollow = [](const Cell& cell) { return cell.point.isHollow; };
    if (std::ranges::all_of(cells.all, isHollow)) {
        for (LegendEntry& entry : m_plot.legend) {
            entry.isHollow = findBy(m_series, entry.label, &Series::label) != nullptr;
        }
    }
    if (std::ranges::any_of(cells.all, isHollow)) {
        addLegend({m_figure.hollowLabel.empty() ? info(m_figure.hollow).label : m_figure.hollowLabel,
                   {.hue = -1},
                   m_isBars ? Shape::Bars : Shape::Points,
                   true});
    }
    if (m_figure.yRange.size() == 2) {
        const std::string ends = info(m_figure.yRange[0]).label + " to " + info(m_figure.yRange[1]).label;
        addLegend({m_figure.rangeLabel.empty() ? ends : m_figure.rangeLabel, {.hue = -1}, Shape::Range});
    }
    if (m_figure.legend == LegendPlace::Auto && m_figure.pointLabels.empty()) {
        labelLineEnds(m_plot);
    }
}

/// Names the one layer that a filter keeps, or says how many it keeps.
Names ChartDraft::describeFilter(const Cells& cells) const
{
    Names names;
    Names shares;
    Names unsaid =
        m_comparison.fieldNames(); // The footnote names the runs already, and the chart shows the rows' keys.
    for (const auto& [name, all, kept] : cells.keyColumns) {
        unsaid.push_back(name);
        if (kept.size() == 1 && all.size() > 1) {
            names.push_back(info(name).label + " " + m_comparison.valueLabel(name, *kept.begin()));
        } else if (kept.size() < all.size()) {
            shares.push_back(fmt::format("{} of {} {}", kept.size(), all.size(), pluralOf(info(name).label)));
        }
    }
    if (!shares.empty()) {
        const std::string which = conditionInWords(m_comparison, m_figure.table, m_figure.filter, unsaid);
        m_plot.notes.insert(m_plot.notes.begin(), which.empty()
                                                      ? fmt::format("Shows {}.", joined(shares, ", "))
                                                      : fmt::format("Shows the {} {}.", joined(shares, ", "), which));
    }
    return names;
}

void ChartDraft::addNotes(const Cells& cells) const
{
    nameRuns(m_comparison, cells.drawn, m_plot, describeFilter(cells));
    if (m_figure.overlays.empty()) { // An overlay may be what shows the others.
        noteUndrawnRuns(m_comparison, cells.runs, cells.drawn, m_plot);
    }
    if (cells.mixesRuns || m_mixesRuns) {
        constexpr std::array words{"Mean", "Geometric mean", "Median", "Minimum", "Maximum", "Sum"};
        const auto over = mapped<std::string>(m_figure.over, [&](const auto& field) { return info(field).label; });
        m_plot.notes.push_back(
            fmt::format("{} over{}.", words.at(static_cast<std::size_t>(m_figure.aggregate)),
                        over.empty() ? " the runs that fall on one point" : ": " + joined(over, ", ")));
    }
    const auto hasInterval = [](const Panel& /*panel*/, const PlotPoint& point) { return point.high > point.low; };
    if (m_figure.yRange.empty() && countPoints(m_plot, hasInterval) > 0) {
        m_plot.notes.emplace_back(m_figure.errors == ErrorStyle::Spread
                                      ? "Mean of the seeds, with their least and greatest."
                                      : "Mean of the seeds, with its 95% interval.");
    }
    const std::ptrdiff_t unplaced = countPoints(m_plot, [](const Panel& panel, const PlotPoint& point) {
        return (panel.x.isLogarithmic && point.x <= 0) || (panel.y.isLogarithmic && point.base + point.y <= 0);
    });
    if (unplaced > 0) {
        m_plot.notes.push_back(fmt::format("The logarithmic scale cannot show {} of 0 or less.",
                                           counted(static_cast<std::size_t>(unplaced), "value")));
    }
}

} // namespace accelscope::plot
