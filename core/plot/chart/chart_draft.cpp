#include "core/plot/chart/chart_draft.h"

#include "core/base/collections.h"

#include <algorithm>
#include <array>
#include <set>

namespace accelscope::plot {
namespace {

bool isSameCurve(const Series& a, const Series& b)
{
    return std::equal(a.points.begin(), a.points.end(), b.points.begin(), b.points.end(),
                      [](const PlotPoint& p, const PlotPoint& q) { return p.x == q.x && p.y == q.y; });
}

} // namespace

ChartDraft::ChartDraft(const Comparison& comparison, const std::vector<std::size_t>& runs, ResultSource& source,
                       Plot& plot)
    : m_comparison(comparison), m_source(source), m_plot(plot), m_figure(plot.figure),
      m_roles(assignRoles(comparison, m_figure, runs)),
      m_isBars(m_figure.kind == FigureKind::Bar || m_figure.kind == FigureKind::Stacked)
{
}

std::vector<Cell>& ChartDraft::ordered(Cells& cells, bool isAlong) const
{
    std::ranges::stable_sort(cells.all, [&](const Cell& a, const Cell& b) {
        return isAlong ? cells.places[a.place] < cells.places[b.place] : m_x.categories.empty() && a.x < b.x;
    });
    return cells.all;
}

void ChartDraft::addLegend(const LegendEntry& entry)
{
    if (!entry.label.empty() && !contains(m_plot.legend, entry)) {
        m_plot.legend.push_back(entry);
    }
}

void ChartDraft::addPoint(Series& series, const Cell& cell, const Cells& cells) const
{
    PlotPoint point = cell.point;
    if (m_x.categories.empty() && cell.x.isNumber()) {
        point.x = cell.x.number();
    } else if (const auto found = m_categoryOf.find(cells.places[cell.place]); found != m_categoryOf.end()) {
        point.x = found->second;
    } else {
        return;
    }
    series.points.push_back(point);
    if (!m_figure.pointLabels.empty()) {
        series.pointLabels.push_back(cell.label);
    }
}

void ChartDraft::addOverlay(const Overlay& overlay)
{
    Figure figure = m_figure;
    figure.kind =
        overlay.shape == OverlayShape::Points && m_x.categories.empty() && m_figure.kind == FigureKind::Scatter
            ? FigureKind::Scatter
            : FigureKind::Line;
    figure.table = overlay.table;
    figure.caseName = overlay.caseName.empty() ? m_figure.caseName : overlay.caseName;
    figure.filter = overlay.filter;
    figure.along = figure.hollow = figure.pointLabels = "";
    figure.errors = ErrorStyle::None;
    figure.steps = false;
    Roles roles{overlay.x.empty() ? m_roles.x : Names{overlay.x}, overlay.y.empty() ? m_roles.values : Names{overlay.y},
                overlay.series, m_roles.panels, m_roles.replicates};
    const Names known = fieldsOffered(m_comparison, figure.table);
    const auto isUnknown = [&](const std::string& name) { return !contains(known, name); };
    if (roles.series.empty()) {
        std::ranges::remove_copy_if(m_roles.series, std::back_inserter(roles.series), isUnknown);
    }
    std::erase_if(roles.panels, isUnknown);
    Cells cells = gatherCells(m_comparison, figure, roles, selectRuns(m_comparison, figure), m_source);
    if (m_x.categories.empty()) {
        std::erase_if(cells.all, [](const Cell& cell) { return !cell.x.isNumber(); });
    }
    ordered(cells, false);
    for (std::size_t index = 0; index < m_plot.panels.size(); ++index) {
        std::map<std::size_t, Series> parts;
        for (const Cell& cell : cells.all) {
            const bool isHere = roles.panels != m_roles.panels || cells.panels[cell.panel] == m_panelKeys[index].first;
            if (isHere && cell.value == m_panelKeys[index].second) {
                addPoint(parts[cell.series], cell, cells);
            }
        }
        addOverlayParts(overlay, roles.series, cells, parts, m_plot.panels[index]);
    }
}

/// A part takes the style of the series that it belongs to. Parts that all coincide are drawn once, in neutral ink.
void ChartDraft::addOverlayParts(const Overlay& overlay, const Names& fields, const Cells& cells,
                                 std::map<std::size_t, Series>& parts, Panel& panel)
{
    constexpr std::array shapes{Shape::Curve, Shape::Dashed, Shape::Points};
    const Shape shape = shapes.at(static_cast<std::size_t>(overlay.shape));
    const bool isOne =
        std::ranges::all_of(parts, [&](const auto& part) { return isSameCurve(part.second, parts.begin()->second); });
    const auto earlier = std::count_if(m_figure.overlays.data(), &overlay,
                                       [&](const Overlay& other) { return other.shape == overlay.shape; });
    const Style neutral{.hue = (shape == Shape::Points ? -2 : -1) - static_cast<int>(earlier)};
    for (auto& [index, series] : parts) {
        const Key& key = cells.series[index];
        const auto owner = std::ranges::find_if(m_seriesKeys, [&](const Key& known) {
            return std::ranges::all_of(key, [&](const Value& v) { return contains(known, v); });
        });
        series.shape = shape;
        series.style = neutral;
        series.label = overlay.label;
        if (!isOne && owner == m_seriesKeys.end()) {
            series.style = {.hue = static_cast<int>(m_series.size() + index)};
            series.label = keyLabel(m_comparison, overlay.table, fields, key, true);
            addLegend({series.label, series.style, shape});
        } else {
            addLegend({overlay.label, neutral, shape});
        }
        if (!isOne && owner != m_seriesKeys.end()) {
            const Series& owning = m_series[static_cast<std::size_t>(owner - m_seriesKeys.begin())];
            // A point has a marker of its own, since it may lie on its series. On a bar it needs the neutral ink
            // too.
            series.style = shape == Shape::Points ? Style{.hue = neutral.hue, .tint = m_isBars ? -1 : owning.style.hue}
                                                  : owning.style;
            series.label += (series.label.empty() ? "" : ", ") + owning.label;
            series.slot = static_cast<int>(owner - m_seriesKeys.begin());
            series.slotCount = m_figure.kind == FigureKind::Bar ? static_cast<int>(m_series.size()) : 1;
        }
        panel.as<Chart>().series.push_back(series);
        if (isOne) {
            break;
        }
    }
}

void ChartDraft::addGuides(Panel& panel) const
{
    if (m_figure.normalize != Normalize::None && m_figure.kind != FigureKind::HeatMap) {
        panel.as<Chart>().guides.push_back({.value = 1});
    }
    for (const ReferenceLine& line : m_figure.lines) {
        const Expression expression(line.value, m_comparison.fieldNames());
        std::set<double> values;
        for (const Series& series : panel.as<Chart>().series) {
            for (std::size_t at = 0; at < series.points.size() && values.size() < 2; ++at) {
                const std::size_t run = series.points[at].run;
                const Value value = expression.evaluate(
                    [&](const std::string& name) { return run == noRun ? Value() : m_comparison.field(run, name); });
                if (value.isNumber()) {
                    values.insert(value.number());
                }
            }
        }
        if (values.size() == 1 && (!line.isVertical || m_x.categories.empty())) {
            panel.as<Chart>().guides.push_back({line.isVertical, *values.begin(), line.label});
        }
    }
}

void ChartDraft::addFront(Panel& panel, std::size_t value)
{
    if (m_figure.pareto && m_figure.kind == FigureKind::Scatter) {
        const Better y = m_figure.normalize == Normalize::Speedup ? Better::Higher : info(m_roles.values[value]).better;
        const Series front{"Pareto front", {.hue = -1}, Shape::Dashed, frontOf(panel, info(m_roles.x[0]).better, y)};
        panel.as<Chart>().series.insert(panel.as<Chart>().series.begin(), front);
        addLegend({front.label, front.style, front.shape});
    }
}

} // namespace accelscope::plot
