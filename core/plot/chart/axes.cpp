#include "core/base/readable_units.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/plot/chart/chart_draft.h"

#include <algorithm>
#include <cmath>

namespace accelscope::plot {
namespace {

/// Every number of a panel that lies on one of its axes.
std::vector<double*> numbersOn(Panel& panel, bool isX)
{
    std::vector<double*> numbers;
    for (Series& series : panel.as<Chart>().series) {
        for (PlotPoint& point : series.points) {
            if (isX) {
                numbers.push_back(&point.x);
            } else {
                numbers.insert(numbers.end(), {&point.y, &point.low, &point.high, &point.base});
            }
        }
    }
    for (Guide& guide : panel.as<Chart>().guides) {
        if (guide.isVertical == isX) {
            numbers.push_back(&guide.value);
        }
    }
    return numbers;
}

struct Extent {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
    double leastPositive = std::numeric_limits<double>::infinity();

    void add(double value)
    {
        low = std::fmin(low, value);
        high = std::fmax(high, value);
        if (value > 0) {
            leastPositive = std::fmin(leastPositive, value);
        }
    }

    void add(const Panel& panel, bool isX, bool showsIntervals)
    {
        for (const Series& series : panel.as<Chart>().series) {
            for (const PlotPoint& point : series.points) {
                add(isX ? point.x : point.base + point.y);
                if (!isX && !std::isnan(point.low)) {
                    add(showsIntervals ? point.high : std::min(point.high, point.y + std::abs(point.y)));
                    add(showsIntervals ? point.low : std::max(point.low, point.y - std::abs(point.y) / 2));
                }
            }
        }
        for (const Guide& guide : panel.as<Chart>().guides) {
            add(guide.isVertical == isX ? guide.value : noNumber);
        }
    }
};

struct Limits {
    std::optional<double> low;
    std::optional<double> high;
    bool startsAtZero = false; ///< always, as bars must; otherwise only if the data come near it
    bool mayTurnLogarithmic = false;
    bool isColour = false;
    /// With few seeds a confidence interval can be far wider than the data, which must stay legible. Ranges are shown
    /// whole.
    bool showsIntervals = false;
};

void setSpan(PlotAxis& axis, const Extent& extent, const Limits& limits)
{
    constexpr double logarithmicSpread = 200;
    if (limits.mayTurnLogarithmic && extent.low > 0 && extent.high > logarithmicSpread * extent.low) {
        axis.isLogarithmic = true;
    }
    axis.isLogarithmic = axis.isLogarithmic && extent.high > 0;
    axis.low = axis.isLogarithmic ? extent.leastPositive / (limits.startsAtZero ? 2 : 1) : extent.low;
    axis.high = extent.high;
    if (!axis.isLogarithmic && !limits.isColour &&
        (limits.startsAtZero || (axis.low >= 0 && axis.low < 0.4 * axis.high))) {
        axis.isLowFixed = axis.low >= 0;
        axis.low = std::min(axis.low, 0.0);
        axis.high = std::max(axis.high, 0.0);
    }
    if (limits.low && (!axis.isLogarithmic || *limits.low > 0)) {
        axis.low = *limits.low;
        axis.isLowFixed = true;
    }
    if (limits.high && *limits.high > axis.low) {
        axis.high = *limits.high;
        axis.isHighFixed = true;
    }
    if (axis.high - axis.low <= std::abs(axis.low) * 1e-9) {
        const double half = axis.low == 0 ? 1 : std::abs(axis.low) / 10;
        axis.high = axis.low + half;
        axis.low -= axis.isLowFixed ? 0 : half;
    }
}

void finishAxis(const std::vector<Panel*>& panels, PlotAxis Panel::* member, const Limits& limits, bool hasOwnLabel)
{
    const bool isX = member == &Panel::x;
    Extent extent;
    for (const Panel* panel : panels) {
        extent.add(*panel, isX, limits.showsIntervals);
    }
    if (extent.low > extent.high) {
        extent.add(1);
    }
    for (Panel* panel : panels) {
        PlotAxis& axis = panel->*member;
        setSpan(axis, extent, limits);
        const double typical = axis.isLogarithmic ? std::sqrt(axis.low * axis.high) : std::max(-axis.low, axis.high);
        const std::optional<double> named = hasOwnLabel ? factorForLabel(axis.label, axis.unit) : std::nullopt;
        const ScaledUnit scaled = named ? ScaledUnit{.factor = *named} : readableUnit(axis.unit, typical);
        const bool isPlain = axis.unit.find_first_of("/ ") == std::string::npos && !axis.unit.ends_with("²") &&
                             !axis.unit.ends_with('2');
        if (!named && scaled.unit != axis.unit && !isPlain) {
            axis.csvUnit = replacedAll(axis.unit, "mm2", "mm²");
        }
        axis.unit = scaled.unit;
        axis.factor = scaled.factor;
        if (lowerCase(axis.label).ends_with(lowerCase(axis.unit)) && axis.unit.size() > 2) {
            axis.unit.clear(); // not "Cycles (cycles)"
        }
        std::vector<double*> numbers = numbersOn(*panel, isX);
        numbers.insert(numbers.end(), {&axis.low, &axis.high});
        for (double& value : axis.sweptValues) {
            numbers.push_back(&value);
        }
        for (double* number : numbers) {
            *number *= scaled.factor;
        }
    }
}

/// Says whether, on one linear axis, some panel's marks would all lie in the lowest tenth.
bool scalesDiffer(const std::vector<Panel*>& panels)
{
    constexpr double mostRatio = 10;
    Extent peaks;
    for (const Panel* panel : panels) {
        Extent own;
        own.add(*panel, false, false);
        peaks.add(own.low <= own.high ? std::max(own.high, -own.low) : noNumber);
    }
    return peaks.high > mostRatio * peaks.leastPositive;
}

} // namespace

void finishAxes(Plot& plot)
{
    const Figure& figure = plot.figure;
    const bool isHeat = figure.kind == FigureKind::HeatMap;
    const bool isBars = figure.kind == FigureKind::Bar || figure.kind == FigureKind::Stacked;
    std::vector<Panel*> all;
    std::map<std::string, std::vector<Panel*>> byQuantity;
    for (Panel& panel : plot.panels) {
        all.push_back(&panel);
        byQuantity[panel.y.title()].push_back(&panel);
    }
    std::vector<std::vector<Panel*>> sharing;
    for (const auto& [quantity, panels] : byQuantity) {
        const bool mayPart = figure.shareY == Sharing::Auto && figure.logY != AxisScale::Logarithmic && !figure.yMax;
        if (!isHeat && (figure.shareY == Sharing::Own || (mayPart && scalesDiffer(panels)))) {
            std::ranges::transform(panels, std::back_inserter(sharing), [](Panel* one) { return std::vector{one}; });
        } else {
            sharing.push_back(panels);
        }
    }
    for (const std::vector<Panel*>& panels : sharing) {
        finishAxis(panels, &Panel::y,
                   {figure.yMin, figure.yMax, isBars, figure.logY == AxisScale::Auto && !isBars, isHeat,
                    !figure.yRange.empty() || figure.errors == ErrorStyle::Spread},
                   !(isHeat ? figure.zLabel : figure.yLabel).empty());
    }
    if (all.front()->x.categories.empty()) {
        const bool mayTurn = figure.logX == AxisScale::Auto && figure.kind != FigureKind::Line;
        finishAxis(all, &Panel::x, {figure.xMin, figure.xMax, false, mayTurn}, !figure.xLabel.empty());
        return;
    }
    for (Panel* panel : all) {
        // A lone bar would fill the panel.
        const std::vector<Series>& series = panel->as<Chart>().series;
        const bool isLone =
            isBars && panel->x.categories.size() == 1 && !series.empty() && series.front().slotCount == 1;
        panel->x.spanCategories(isLone ? 1 : 0.5);
    }
}

bool isGeometric(const std::vector<double>& rising)
{
    const auto isSmallStep = [](double from, double to) { return to < 1.3 * from; };
    if (rising.size() < 3 || rising.front() <= 0 || std::ranges::adjacent_find(rising, isSmallStep) != rising.end()) {
        return false;
    }
    // Three numbers are too few to judge by, unless they step by one factor.
    return rising.back() >= 8 * rising.front() && (rising.size() > 3 || rising[1] * rising[1] == rising[0] * rising[2]);
}

std::vector<PlotPoint> frontOf(const Panel& panel, Better x, Better y)
{
    const double xSign = x == Better::Higher ? -1 : 1;
    const double ySign = y == Better::Higher ? -1 : 1;
    std::vector<Objectives> objectives;
    std::vector<PlotPoint> points;
    for (const Series& series : panel.as<Chart>().series) {
        for (std::size_t at = 0; series.shape == Shape::Points && at < series.points.size(); ++at) {
            const PlotPoint& point = series.points[at];
            objectives.push_back({xSign * point.x, ySign * point.y});
            points.push_back({.x = point.x, .y = point.y, .run = point.run});
        }
    }
    std::vector<PlotPoint> front;
    for (const std::size_t index : paretoFront(objectives)) {
        if (front.empty() || points[index].y != front.back().y) {
            front.push_back(points[index]);
        }
    }
    if (xSign < 0) {
        std::ranges::reverse(front);
    }
    return front;
}

} // namespace accelscope::plot
