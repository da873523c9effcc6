#include "core/plot/kinds/front.h"

#include "core/base/collections.h"
#include "core/compare/designs.h"
#include "core/compare/phrases.h"
#include "core/model/declarations.h"
#include "core/plot/chart/chart_draft.h"
#include "core/plot/styles.h"

#include <fmt/core.h>

namespace accelscope::plot {
namespace {

/// The lowest and the highest of a chart's points and guides, of which it has at least one.
std::pair<double, double> spanOf(const Chart& chart, bool isX)
{
    std::vector<double> values;
    for (const Series& series : chart.series) {
        std::ranges::transform(series.points, std::back_inserter(values), isX ? &PlotPoint::x : &PlotPoint::y);
    }
    for (const Guide& guide : chart.guides) {
        if (guide.isVertical == isX) {
            values.push_back(guide.value);
        }
    }
    return {std::ranges::min(values), std::ranges::max(values)};
}

class FrontBuilder {
public:
    FrontBuilder(const PlotInput& input, Plot& plot)
        : m_comparison(input.comparison), m_designs(*input.comparison.designs()), m_chosen(m_designs.chosen()),
          m_plot(plot), m_x(plot.figure.x, m_comparison.fieldNames())
    {
        for (const Design& design : m_designs.all()) {
            if (design.assessment.isFeasible && std::ranges::binary_search(input.runs, design.firstRun)) {
                m_shown.push_back(&design);
            }
        }
        makeSeries();
    }

    /// Leaves out the designs that are so poor that the best would shrink to a dot, and returns their number.
    std::size_t dropFarOnes(const Names& fields)
    {
        constexpr std::size_t mostKeptWhole = 20;
        std::vector<std::pair<std::size_t, double>> cuts;
        for (std::size_t axis = 0; axis < m_designs.objectiveFields().size() && m_shown.size() > mostKeptWhole;
             ++axis) {
            const auto valueOf = [&](const Design* design) { return design->assessment.objectives.at(axis); };
            std::vector<double> best;
            std::vector<double> within;
            for (const Design* design : m_shown) {
                if (design->isOnFront || design->isNearest) {
                    best.push_back(valueOf(design));
                }
                if (design->isNearest || design->assessment.isWithinLimits()) {
                    within.push_back(valueOf(design));
                }
            }
            if (contains(fields, m_designs.objectiveFields()[axis]) && !best.empty()) {
                const auto [low, high] = std::ranges::minmax(best);
                const double usual = std::max(median(within), high);
                cuts.emplace_back(axis, usual + std::max(2 * (usual - low), std::abs(low) / 4));
            }
        }
        return std::erase_if(m_shown, [&](const Design* design) {
            return std::ranges::any_of(
                cuts, [&](const auto& cut) { return design->assessment.objectives.at(cut.first) > cut.second; });
        });
    }

    void addPanel(const std::string& field)
    {
        const Expression y(field, m_comparison.fieldNames());
        Chart chart{m_series};
        for (const Design* design : m_shown) {
            const auto fields = [&](const std::string& name) { return m_comparison.field(design->firstRun, name); };
            const Value across = m_x.evaluate(fields);
            const Value up = y.evaluate(fields);
            if (across.isNumber() && up.isNumber()) {
                place(*design,
                      {.x = across.number(),
                       .y = up.number(),
                       .run = design->firstRun,
                       .isHollow = !design->assessment.isWithinLimits()},
                      chart);
            }
        }
        std::erase_if(chart.series, [](const Series& series) { return series.points.empty(); });
        if (chart.series.empty()) {
            throw NothingToDraw("no design has the fields that it plots");
        }
        for (const Series& series : chart.series) {
            const bool isHollow = std::ranges::all_of(series.points, &PlotPoint::isHollow);
            if (findBy(m_plot.legend, series.label, &LegendEntry::label) == nullptr) {
                m_plot.legend.insert(m_plot.legend.begin(), {series.label, series.style, series.shape, isHollow});
            }
        }
        addBound(m_plot.figure.x, true, chart);
        addBound(field, false, chart);
        m_plot.panels.push_back({.x = axisOf(m_plot.figure.x, m_plot.figure.logX, spanOf(chart, true)),
                                 .y = axisOf(field, m_plot.figure.logY, spanOf(chart, false)),
                                 .content = std::make_shared<Chart>(std::move(chart))});
    }

private:
    /// Those that break a limit, the others of each alternative, and last the best, which are painted on top.
    void makeSeries()
    {
        constexpr std::size_t mostColours = 8;
        const Names& axes = m_designs.alternativeAxes();
        KeyList keys;
        for (const Design* design : m_shown) {
            m_seriesOf[design->alternative] = 1 + keys.indexOf(m_comparison.fields(design->firstRun, axes));
        }
        m_series.push_back({"Breaks a limit", {.hue = -1, .grey = 170}, Shape::Points});
        const bool hasColours = keys.size() > 1 && keys.size() <= mostColours;
        if (hasColours) {
            const std::vector<Style> styles = StyleBook(m_comparison).ofKeys(axes, keys.all());
            for (std::size_t index = 0; index < keys.size(); ++index) {
                m_series.push_back({keyLabel(m_comparison, {}, axes, keys[index], true), styles[index], Shape::Points});
            }
        } else {
            m_seriesOf.clear();
            m_series.push_back({"Beaten", {.hue = 0}, Shape::Points});
        }
        const bool isAnyWithin = m_chosen != nullptr && m_chosen->isOnFront;
        const char* best =
            m_designs.objectiveFields().size() > 1 ? "On the front" : (axes.empty() ? "Best" : "Best of each");
        m_series.push_back({isAnyWithin ? best : "Nearest", {.hue = hasColours ? -1 : 1}, Shape::Points});
    }

    void place(const Design& design, const PlotPoint& point, Chart& chart) const
    {
        if (design.isOnFront || (design.isNearest && !m_chosen->isOnFront)) {
            const char* label = m_designs.objectiveFields().size() > 1 ? "Best balanced" : "Best";
            chart.series.back().points.push_back(point);
            chart.series.back().pointLabels.emplace_back(&design == m_chosen && design.isOnFront ? label : "");
        } else {
            const auto own = m_seriesOf.find(design.alternative);
            chart.series[point.isHollow ? 0 : (own == m_seriesOf.end() ? 1 : own->second)].points.push_back(point);
        }
    }

    /// Draws a limit's bound, if the axis shows its quantity.
    void addBound(const std::string& field, bool isVertical, Chart& chart) const
    {
        const Goal& goal = m_designs.goal();
        const Names objectives = m_designs.objectiveFields();
        for (std::size_t index = 0; index < goal.limits().size(); ++index) {
            const Goal::Limit& limit = goal.limits()[index];
            const auto* objective = findBy(goal.objectives(), limit.quantityText, &Goal::Objective::text);
            const bool isShown = field == fmt::format("limit_{}", index + 1) || field == limit.quantityText ||
                                 (objective != nullptr &&
                                  field == objectives[static_cast<std::size_t>(objective - goal.objectives().data())]);
            if (isShown && limit.bound) {
                chart.guides.push_back({isVertical, *limit.bound, "Limit"});
            }
        }
    }

    [[nodiscard]] PlotAxis axisOf(const std::string& field, AxisScale scale, std::pair<double, double> span) const
    {
        const FieldInfo info = m_comparison.info(field);
        const bool isWide = field != "design" && span.first > 0 && span.second > 8 * span.first;
        return {.label = info.label,
                .unit = info.unit,
                .isLogarithmic = scale == AxisScale::Logarithmic || (scale == AxisScale::Auto && isWide)};
    }

    const Comparison& m_comparison;
    const Designs& m_designs;
    const Design* m_chosen;
    Plot& m_plot;
    Expression m_x;
    std::vector<const Design*> m_shown;
    std::vector<Series> m_series;                  ///< without points
    std::map<std::size_t, std::size_t> m_seriesOf; ///< by alternative
};

/// Good designs differ by a few per cent, which an axis from 0 would hide.
void startAtLowest(Panel& panel, bool isX)
{
    PlotAxis& axis = isX ? panel.x : panel.y;
    const double lowest = spanOf(panel.as<Chart>(), isX).first;
    if (axis.low == 0 && lowest > axis.high / 5 && lowest < axis.high) {
        axis.low = lowest;
        axis.isLowFixed = false;
    }
}

} // namespace

void buildFront(const PlotInput& input, Plot& plot)
{
    const Designs* designs = input.comparison.designs();
    if (designs == nullptr) {
        throw NothingToDraw("it shows the designs of a search, and this study has none");
    }
    FrontBuilder builder(input, plot);
    const Figure& figure = plot.figure;
    const bool isFramed = figure.xMin || figure.xMax || figure.yMin || figure.yMax;
    if (const std::size_t far = isFramed ? 0 : builder.dropFarOnes(concatenated({{figure.x}, figure.y}))) {
        plot.notes.push_back(fmt::format("Leaves out {} far behind the best.", counted(far, "design")));
    }
    for (const std::string& field : figure.y) {
        builder.addPanel(field);
    }
    finishAxes(plot);
    for (Panel& panel : isFramed ? std::span<Panel>() : plot.panels) {
        startAtLowest(panel, true);
        startAtLowest(panel, false);
    }
    if (std::string aggregation = aggregationInWords(input.comparison); !aggregation.empty()) {
        plot.scope.push_back(std::move(aggregation));
    }
}

} // namespace accelscope::plot
