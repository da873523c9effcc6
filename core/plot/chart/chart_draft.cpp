#include "core/plot/chart/chart_draft.h"

#include "core/base/collections.h"
#include "core/model/declarations.h"
#include "core/plot/wording.h"

#include <algorithm>
#include <array>
#include <set>

namespace accelscope::plot {
namespace {

using Curve = std::vector<std::pair<double, double>>;

Curve curveOf(const Series& series)
{
    Curve curve;
    for (const PlotPoint& point : series.points) {
        curve.emplace_back(point.x, point.y);
    }
    return curve;
}

} // namespace

ChartDraft::ChartDraft(const Comparison& comparison, const std::vector<std::size_t>& runs, ResultSource& source,
                       Plot& plot)
    : m_comparison(comparison), m_source(source), m_plot(plot), m_figure(plot.figure),
      m_roles(assignRoles(comparison, m_figure, runs)),
      m_isBars(m_figure.kind == FigureKind::Bar || m_figure.kind == FigureKind::Stacked)
{
}

FieldInfo ChartDraft::info(const std::string& field) const
{
    return describeField(m_comparison, m_figure.table, field);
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

void ChartDraft::addOverlay(const Overlay& overlay, const std::vector<std::size_t>& shown)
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
    figure.yRange.clear();
    Roles roles{overlay.x.empty() ? m_roles.x : Names{overlay.x}, overlay.y.empty() ? m_roles.values : Names{overlay.y},
                overlay.series, m_roles.panels, m_roles.replicates};
    const Names known = fieldsOffered(m_comparison, figure.table);
    const auto isUnknown = [&](const std::string& name) { return !contains(known, name); };
    if (roles.series.empty()) {
        std::ranges::remove_copy_if(m_roles.series, std::back_inserter(roles.series), isUnknown);
    }
    std::erase_if(roles.panels, isUnknown);
    KeyList keys;
    std::vector<std::vector<OverlayPart>> parts(m_plot.panels.size());
    for (const std::vector<std::size_t>& runs : overlayRuns(figure, roles, shown)) {
        Cells cells = gatherCells(m_comparison, figure, roles, runs, m_source);
        m_mixesRuns = m_mixesRuns || cells.mixesRuns;
        std::erase_if(cells.all, [&](const Cell& cell) { return m_x.categories.empty() && !cell.x.isNumber(); });
        ordered(cells, false);
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const auto& [panelKey, value] = m_panelKeys[index];
            std::map<std::size_t, Series> bySeries;
            for (const Cell& cell : cells.all) {
                if (cell.value == value && (roles.panels != m_roles.panels || cells.panels[cell.panel] == panelKey)) {
                    addPoint(bySeries[cell.series], cell, cells);
                }
            }
            for (auto& [key, series] : bySeries) {
                parts[index].push_back({keys.indexOf(cells.series[key]), std::move(series)});
            }
        }
    }
    for (std::size_t index = 0; index < parts.size(); ++index) {
        addOverlayParts(overlay, roles.series, keys, parts[index], m_plot.panels[index]);
    }
}

/// An overlay keeps to the runs that the chart shows, unless it chooses its own by its case, its filter or its x. Runs
/// that its fields cannot tell apart come in separate groups, so that each gets a curve of its own.
std::vector<std::vector<std::size_t>> ChartDraft::overlayRuns(const Figure& figure, const Roles& roles,
                                                              const std::vector<std::size_t>& shown) const
{
    std::vector<std::size_t> runs = selectRuns(m_comparison, figure);
    const bool hasOwnCase = figure.caseName != m_figure.caseName;
    if (!hasOwnCase || m_plot.isSample) {
        Names axes = varyingAxes(m_comparison, runs);
        Names own = roles.x;
        own.insert(own.end(), {figure.filter, hasOwnCase ? "case" : ""});
        std::erase(own, "");
        for (const std::string& text : own) {
            for (const std::string& name : Expression(text, fieldsOffered(m_comparison, figure.table)).fields()) {
                std::erase(axes, name);
            }
        }
        runs = runsLike(m_comparison, std::move(runs), shown, axes);
    }
    if (m_figure.kind == FigureKind::Scatter && figure.table.empty()) {
        return {runs}; // Each run is one point, as in the chart itself.
    }
    Names spare = spareAxes(m_comparison, figure, runs, concatenated({roles.x, roles.series, roles.panels}));
    std::erase_if(spare, [&](const std::string& axis) { return m_comparison.isReplicate(axis); });
    KeyList keys;
    std::vector<std::vector<std::size_t>> groups;
    for (const std::size_t run : runs) {
        const std::size_t group = keys.indexOf(m_comparison.fields(run, spare));
        groups.resize(keys.size());
        groups[group].push_back(run);
    }
    return groups;
}

/// Finds the chart's series that has these values. A field that the chart's series lack may match any of theirs.
std::optional<std::size_t> ChartDraft::ownerOf(const Names& fields, const Key& key) const
{
    const auto owner = std::ranges::find_if(m_seriesKeys, [&](const Key& known) {
        for (std::size_t index = 0; index < key.size(); ++index) {
            const auto own =
                static_cast<std::size_t>(std::ranges::find(m_roles.series, fields[index]) - m_roles.series.begin());
            if (own < m_roles.series.size() ? known[own] != key[index] : !contains(known, key[index])) {
                return false;
            }
        }
        return true;
    });
    return owner == m_seriesKeys.end() ? std::nullopt : std::optional<std::size_t>(owner - m_seriesKeys.begin());
}

/// A part takes the style of the series that it belongs to. Parts that all coincide are drawn once, in neutral ink,
/// which is also the ink of an overlay that has one series.
void ChartDraft::addOverlayParts(const Overlay& overlay, const Names& fields, const KeyList& keys,
                                 std::vector<OverlayPart>& parts, Panel& panel)
{
    constexpr std::array shapes{Shape::Curve, Shape::Dashed, Shape::Points};
    const Shape shape = shapes.at(static_cast<std::size_t>(overlay.shape));
    const bool isOne = std::ranges::all_of(
        parts, [&](const OverlayPart& part) { return curveOf(part.series) == curveOf(parts.front().series); });
    const auto earlier = std::count_if(m_figure.overlays.data(), &overlay,
                                       [&](const Overlay& other) { return other.shape == overlay.shape; });
    const Style neutral{.hue = (shape == Shape::Points ? -2 : -1) - static_cast<int>(earlier)};
    std::set<std::pair<std::size_t, Curve>> drawn;
    for (auto& [key, series] : parts) {
        if (!drawn.emplace(isOne ? 0 : key, curveOf(series)).second) {
            continue;
        }
        series.shape = shape;
        series.style = neutral;
        series.label = overlay.label;
        const std::optional<std::size_t> owner = ownerOf(fields, keys[key]);
        const bool isNeutral = isOne || keys.size() == 1;
        if (!isNeutral && !owner) {
            series.style = {.hue = static_cast<int>(m_series.size() + key)};
            series.label = keyLabel(m_comparison, overlay.table, fields, keys[key], true);
            addLegend({series.label, series.style, shape});
        } else {
            addLegend({overlay.label, neutral, shape});
        }
        if (!isNeutral && owner) {
            joinOwner(series, *owner);
        }
        panel.as<Chart>().series.push_back(series);
    }
}

/// A point keeps a marker of its own, since it may lie on its series. On a bar it keeps the neutral ink too.
void ChartDraft::joinOwner(Series& part, std::size_t owner) const
{
    const Series& owning = m_series[owner];
    part.style =
        part.shape == Shape::Points
            ? Style{.hue = part.style.hue, .tint = m_isBars ? -1 : owning.style.hue, .isPart = owning.style.isPart}
            : owning.style;
    part.label += (part.label.empty() || owning.label.empty() ? "" : ", ") + owning.label;
    part.slot = static_cast<int>(owner);
    part.slotCount = m_figure.kind == FigureKind::Bar ? static_cast<int>(m_series.size()) : 1;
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
        // Only the points on the front are named, since they are the ones to choose from.
        for (Series& series : panel.as<Chart>().series) {
            for (std::size_t at = 0; at < series.pointLabels.size(); ++at) {
                if (std::ranges::none_of(front.points, [&](const PlotPoint& best) {
                        return best.x == series.points[at].x && best.y == series.points[at].y;
                    })) {
                    series.pointLabels[at].clear();
                }
            }
        }
        panel.as<Chart>().series.insert(panel.as<Chart>().series.begin(), front);
        addLegend({front.label, front.style, front.shape});
    }
}

} // namespace accelscope::plot
