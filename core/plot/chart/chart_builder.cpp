#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/plot/chart/chart_draft.h"
#include "core/plot/chart/chart_runs.h"
#include "core/plot/styles.h"
#include "core/plot/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace accelscope::plot {
namespace {

constexpr std::size_t mostPanels = 12;
constexpr std::size_t mostCategories = 1000;

/// The indexes that cells use, in rising order of their keys if these are all numbers, else as they first came.
std::vector<std::size_t> usedIndexes(const Cells& cells, std::size_t Cell::* member, const KeyList* sortBy = nullptr)
{
    std::set<std::size_t> used;
    for (const Cell& cell : cells.all) {
        used.insert(cell.*member);
    }
    std::vector<std::size_t> indexes(used.begin(), used.end());
    const auto isNumber = [&](std::size_t index) {
        return (*sortBy)[index].size() == 1 && (*sortBy)[index][0].isNumber();
    };
    if (sortBy != nullptr && std::ranges::all_of(indexes, isNumber)) {
        std::ranges::sort(indexes, [&](std::size_t a, std::size_t b) { return (*sortBy)[a] < (*sortBy)[b]; });
    }
    return indexes;
}

void requireAtMost(std::size_t count, std::size_t most, const char* what)
{
    if (count > most) {
        throw NothingToDraw(fmt::format("it would have {} {}, and at most {} can be read. Set a filter, or aggregate "
                                        "with 'over'",
                                        count, what, most));
    }
}

class ChartBuilder : ChartDraft {
public:
    ChartBuilder(const Comparison& comparison, const std::vector<std::size_t>& runs, ResultSource& source, Plot& plot)
        : ChartDraft(comparison, runs, source, plot), m_styles(comparison),
          m_cells(gatherCells(comparison, m_figure, m_roles, runs, source)),
          m_isHeat(m_figure.kind == FigureKind::HeatMap),
          m_sharesPanel(m_roles.values.size() > 1 && (m_figure.overlayY || m_figure.kind == FigureKind::Stacked))
    {
    }

    void build()
    {
        if (m_cells.all.empty()) {
            throw NothingToDraw(m_figure.normalize != Normalize::None && m_cells.baselineLabel.empty()
                                    ? "it needs a baseline, and no run is one"
                                    : "no run has the fields that it plots");
        }
        makeXAxis();
        makeSeries();
        if (m_roles.x.empty() && m_series.size() == 1 && m_cells.panels.size() == 1) {
            throw NothingToDraw("it needs runs to compare");
        }
        makePanels();
        for (const Overlay& overlay : m_figure.overlays) {
            addOverlay(overlay, m_cells.runs);
        }
        if (m_isBars) {
            const bool hasWords = m_roles.x.size() == 1 && m_cells.all.front().x.isText();
            arrangeBars(m_plot,
                        hasWords && m_figure.group == LayerGroup::None ? pluralOf(info(m_roles.x[0]).label) : "groups");
        }
        for (std::size_t index = 0; index < m_plot.panels.size(); ++index) {
            addGuides(m_plot.panels[index]);
            addFront(m_plot.panels[index], m_panelKeys[index].second);
        }
        finishAxes(m_plot);
        finishLegend(m_cells);
        addNotes(m_cells);
        if (m_isHeat) {
            turnIntoHeatMap();
        }
    }

private:
    [[nodiscard]] std::string label(const Names& fields, const Key& key, bool standalone = true) const
    {
        return keyLabel(m_comparison, m_figure.table, fields, key, standalone);
    }

    [[nodiscard]] Shape shape() const
    {
        if (m_isBars || m_figure.kind == FigureKind::Scatter) {
            return m_isBars ? Shape::Bars : Shape::Points;
        }
        if (m_figure.steps) {
            return Shape::Steps;
        }
        return m_figure.kind == FigureKind::Distribution ? Shape::Curve : Shape::Line;
    }

    void makeXAxis()
    {
        if (m_roles.x.size() == 1) {
            m_x = {.label = info(m_roles.x[0]).label, .unit = info(m_roles.x[0]).unit};
        }
        std::set<double> numbers;
        for (const Cell& cell : m_cells.all) {
            if (cell.x.isNumber() && numbers.size() <= mostSeries) {
                numbers.insert(cell.x.number());
            }
        }
        if (m_isBars || m_isHeat || (numbers.empty() && m_figure.kind == FigureKind::Line && m_figure.along.empty())) {
            makeCategories();
            titleCategories(numbers.empty());
        } else if (std::erase_if(m_cells.all, [](const Cell& cell) { return !cell.x.isNumber(); }) > 0) {
            m_plot.notes.push_back(fmt::format("Runs whose {} is not a number are left out.", lowerCase(m_x.label)));
        }
        const std::size_t distinct = std::max(m_x.categories.size(), numbers.size());
        if (distinct < (m_isBars || m_figure.kind == FigureKind::Scatter ? 1 : 2)) {
            throw NothingToDraw(fmt::format("it needs several values of {}", joined(m_roles.x, ", ")));
        }
        if (m_x.categories.empty() && numbers.size() <= mostSeries) {
            m_x.sweptValues.assign(numbers.begin(), numbers.end());
        }
        m_x.isLogarithmic =
            m_x.categories.empty() && (m_figure.logX == AxisScale::Logarithmic ||
                                       (m_figure.logX == AxisScale::Auto && isGeometric(m_x.sweptValues)));
        // A metric's values are no round numbers, so they make poor ticks.
        if (m_figure.kind != FigureKind::Line || !m_figure.along.empty() || m_figure.steps ||
            std::ranges::any_of(numbers, [](double x) {
                return parseNumber(fmt::format("{:.5g}", x)) != x && std::exp2(std::round(std::log2(x))) != x;
            })) {
            m_x.sweptValues.clear();
        }
        if (!m_figure.xLabel.empty()) {
            m_x.label = m_figure.xLabel;
        }
        if (!m_x.categories.empty() && factorForLabel(m_figure.xLabel, m_x.unit)) {
            m_x.unit.clear();
        }
    }

    void titleCategories(bool areWords)
    {
        if (areWords && !m_isHeat && m_roles.x.size() == 1) {
            m_x.label.clear(); // Categories that are words need no title.
        }
        m_x.csvUnit = !m_x.label.empty() && isSizeUnit(m_x.unit) ? m_x.unit : "";
        if (m_x.label.empty() || m_x.unit == "share" || isSizeUnit(m_x.unit)) {
            m_x.unit.clear();
        }
    }

    void makeCategories()
    {
        const std::vector<std::size_t> places = usedIndexes(m_cells, &Cell::place, &m_cells.places);
        // Each category names its fields if there is room. Otherwise the axis names them once.
        const bool namesFields = m_roles.x.size() > 1 && std::ranges::all_of(places, [&](std::size_t place) {
                                     return label(m_roles.x, m_cells.places[place]).size() <= 40;
                                 });
        if (m_roles.x.size() > 1 && !namesFields) {
            m_x.label =
                joined(mapped<std::string>(m_roles.x, [&](const auto& field) { return info(field).label; }), " / ");
        }
        for (const std::size_t place : places) {
            m_categoryOf[m_cells.places[place]] = static_cast<double>(m_x.categories.size());
            m_x.categories.push_back(label(m_roles.x, m_cells.places[place], namesFields));
        }
        requireAtMost(m_figure.top ? 0 : m_x.categories.size(), mostCategories, "categories");
    }

    /// With several y in one panel, which y it is counts as one more field of a series.
    [[nodiscard]] std::pair<std::size_t, std::size_t> seriesIdOf(const Cell& cell) const
    {
        return {cell.series, m_sharesPanel ? cell.value : 0};
    }

    /// Gives a stack's part its place in the figure's `order`, or the size of that if it is not there.
    [[nodiscard]] std::size_t rankOfPart(std::size_t series) const
    {
        const std::string name = m_figure.order.empty() ? "" : label(m_roles.series, m_cells.series[series]);
        return static_cast<std::size_t>(std::ranges::find(m_figure.order, name) - m_figure.order.begin());
    }

    /// A filter repaints neither the parts of a stack nor a lone series that it has left.
    [[nodiscard]] std::vector<Style> seriesStyles(const Names& fields, const std::vector<Key>& keys) const
    {
        std::vector<Style> styles = m_styles.ofKeys(fields, keys);
        const Style first = m_styles.ofRun(m_cells.all.front().point.run);
        if (m_figure.kind == FigureKind::Stacked && !m_figure.table.empty() && !m_sharesPanel &&
            m_cells.series.size() > 1 && m_cells.series.size() <= mostSeries &&
            std::ranges::find_first_of(fields, m_comparison.axes()) == fields.end()) {
            std::vector<std::size_t> hues;
            std::size_t next = 0;
            for (std::size_t part = 0; part < m_cells.series.size(); ++part) {
                hues.push_back(rankOfPart(part));
                next = std::max(next, hues.back() < m_figure.order.size() ? hues.back() + 1 : 0);
            }
            std::ranges::for_each(hues, [&](std::size_t& hue) { hue = hue < m_figure.order.size() ? hue : next++; });
            for (const auto& [id, index] : m_seriesOf) {
                styles[index] = {.hue = static_cast<int>(hues[id.first]), .isPart = true};
            }
        } else if (keys.size() == 1 && std::ranges::all_of(m_cells.all, [&](const Cell& cell) {
                       return m_styles.ofRun(cell.point.run) == first;
                   })) {
            styles[0] = first;
        }
        return styles;
    }

    void makeSeries()
    {
        std::set<std::pair<std::size_t, std::size_t>> used;
        for (const Cell& cell : m_cells.all) {
            used.insert(seriesIdOf(cell));
        }
        std::vector<Key> keys;
        std::vector<std::size_t> indexes = usedIndexes(m_cells, &Cell::series, &m_cells.series);
        std::ranges::stable_sort(indexes, {}, [&](std::size_t index) { return rankOfPart(index); });
        for (const std::size_t index : indexes) {
            for (auto id = used.lower_bound({index, 0}); id != used.end() && id->first == index; ++id) {
                m_seriesOf[*id] = keys.size();
                keys.push_back(m_cells.series[index]);
                keys.back().emplace_back(m_sharesPanel ? info(m_roles.values[id->second]).label : "");
            }
        }
        requireAtMost(keys.size(), m_isHeat ? mostCategories : mostSeries, "series");
        if (m_isHeat && keys.size() < 2) {
            throw NothingToDraw("it needs several values of " + m_roles.series[0]);
        }
        Names fields = m_roles.series;
        fields.emplace_back();
        const std::vector<Style> styles = seriesStyles(fields, keys);
        for (std::size_t index = 0; index < keys.size(); ++index) {
            m_series.push_back({label(fields, keys[index], !m_isHeat), styles[index], shape()});
            m_seriesKeys.push_back(keys[index]);
            if (m_series.back().label.empty() && !m_figure.overlays.empty() && !m_isBars && !m_isHeat &&
                m_roles.values.size() == 1) {
                m_series.back().label = info(m_roles.values[0]).label; // to tell it from what is laid over it
            }
            if (!m_isHeat && (keys.size() > 1 || !m_figure.overlays.empty() || !m_figure.series.empty())) {
                addLegend({m_series.back().label, styles[index], shape()});
            }
        }
    }

    /// Takes the first of `y_unit` whose condition, if it has one, holds for all the runs.
    [[nodiscard]] std::string unitOfValues(const std::string& declared) const
    {
        for (const std::string& rule : m_figure.yUnit) {
            const std::size_t at = rule.find(" if ");
            const Expression condition(at == std::string::npos ? "true" : rule.substr(at + 4),
                                       m_comparison.fieldNames());
            if (std::ranges::all_of(m_cells.drawn, [&](std::size_t run) {
                    return condition.holds([&](const std::string& name) { return m_comparison.field(run, name); });
                })) {
                return rule.substr(0, at);
            }
        }
        return declared;
    }

    [[nodiscard]] PlotAxis valueAxis(std::size_t value) const
    {
        const FieldInfo about = info(m_roles.values[value]);
        PlotAxis axis{.label = m_sharesPanel ? "" : about.label,
                      .unit = unitOfValues(about.unit),
                      .isLogarithmic = m_figure.logY == AxisScale::Logarithmic};
        if (m_figure.normalize != Normalize::None) {
            axis.unit.clear();
            const std::string& baseline = m_cells.baselineLabel;
            const bool isSpeed = about.unit.ends_with('s') || axis.label.empty() || axis.label.ends_with("ycles");
            axis.label = m_figure.normalize == Normalize::Speedup
                             ? (isSpeed ? "Speed-up" : axis.label + " gain") + " over " + baseline
                             : (axis.label.empty() ? "Relative to " : axis.label + " relative to ") + baseline;
        }
        if (const std::string& own = m_isHeat ? m_figure.zLabel : m_figure.yLabel; !own.empty()) {
            axis.label = own;
        }
        return axis;
    }

    void makePanels()
    {
        std::map<std::pair<std::size_t, std::size_t>, std::size_t> panelOf;
        for (const std::size_t value :
             m_sharesPanel ? std::vector<std::size_t>{0} : usedIndexes(m_cells, &Cell::value)) {
            for (const std::size_t index : usedIndexes(m_cells, &Cell::panel, &m_cells.panels)) {
                panelOf[{index, value}] = m_plot.panels.size();
                m_panelKeys.emplace_back(m_cells.panels[index], value);
                m_plot.panels.push_back({label(m_roles.panels, m_cells.panels[index]), m_x, valueAxis(value),
                                         std::make_shared<Chart>(Chart{m_series})});
                requireAtMost(m_plot.panels.size(), mostPanels, "panels or more");
            }
        }
        for (const Cell& cell :
             m_figure.kind == FigureKind::Line ? ordered(m_cells, !m_figure.along.empty()) : m_cells.all) {
            Panel& panel = m_plot.panels[panelOf.at({cell.panel, m_sharesPanel ? 0 : cell.value})];
            addPoint(panel.as<Chart>().series[m_seriesOf.at(seriesIdOf(cell))], cell, m_cells);
        }
        for (Panel& panel : m_plot.panels) {
            if (m_figure.kind == FigureKind::Bar && m_series.size() == 1 && m_plot.legend.empty()) {
                colourByCategory(panel);
            }
        }
    }

    /// The axis of values becomes the colour bar, and the series become the rows.
    void turnIntoHeatMap()
    {
        m_plot.colour = m_plot.panels.front().y;
        if (m_figure.zCentre || m_figure.normalize != Normalize::None) {
            m_plot.colourCentre = m_figure.zCentre.value_or(1) * m_plot.colour->factor;
        }
        const FieldInfo about = info(m_roles.series[0]);
        PlotAxis rows{.label = m_figure.yLabel.empty() ? about.label : m_figure.yLabel, .unit = about.unit};
        rows.categories = mapped<std::string>(m_series, &Series::label);
        if (factorForLabel(m_figure.yLabel, rows.unit) || isSizeUnit(rows.unit)) {
            rows.unit.clear();
        }
        rows.spanCategories();
        for (Panel& panel : m_plot.panels) {
            panel.y = rows;
        }
    }

    /// Bars that stand for runs take those runs' colours.
    void colourByCategory(Panel& panel) const
    {
        const std::string leading = m_styles.leadingAxis();
        if (!contains(m_roles.x, leading) || m_x.categories.size() > mostPanels) {
            return;
        }
        const Series whole = std::exchange(panel.as<Chart>().series, {}).front();
        for (const PlotPoint& point : whole.points) {
            panel.as<Chart>().series.push_back(
                {.style = m_styles.ofRun(point.run), .shape = Shape::Bars, .points = {point}, .slotCount = 0});
        }
    }

    StyleBook m_styles;
    Cells m_cells;
    bool m_isHeat;
    bool m_sharesPanel;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> m_seriesOf;
};

} // namespace

void buildChart(const PlotInput& input, Plot& plot)
{
    ChartBuilder(input.comparison, runsToChart(input, plot), input.source, plot).build();
    const Renamer rename(plot.figure);
    for (Panel& panel : plot.panels) {
        for (Series& series : panel.as<Chart>().series) {
            rename(series.label);
        }
    }
}

} // namespace accelscope::plot
