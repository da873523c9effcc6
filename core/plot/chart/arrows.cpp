#include "core/plot/chart/arrows.h"

#include "core/base/text.h"
#include "core/plot/kinds/chart.h"

#include <algorithm>

namespace accelscope::plot {
namespace {

std::optional<double> placeOnAxis(const PlotAxis& axis, const std::string& text)
{
    if (axis.categories.empty()) {
        const std::optional<double> number = parseNumber(text);
        return number ? std::optional(*number * axis.factor) : std::nullopt;
    }
    const auto found =
        std::ranges::find_if(axis.categories, [&](const std::string& name) { return equalIgnoringCase(name, text); });
    return found == axis.categories.end() ? std::nullopt
                                          : std::optional(static_cast<double>(found - axis.categories.begin()));
}

} // namespace

PlotPoint markOf(const Series& series, PlotPoint point)
{
    point.x += series.shape == Shape::Bars ? barGroupWidth * ((series.slot + 0.5) / series.slotCount - 0.5) : 0;
    return point;
}

std::optional<PlotPoint> targetOf(const Plot& plot, const Arrow& arrow)
{
    const auto index = static_cast<std::size_t>(arrow.panel - 1);
    if (index >= plot.panels.size() || plot.colour ||
        !std::holds_alternative<std::shared_ptr<Chart>>(plot.panels[index].content)) {
        return std::nullopt;
    }
    const Panel& panel = plot.panels[index];
    const std::optional<double> x = placeOnAxis(panel.x, arrow.x);
    if (!x) {
        return std::nullopt;
    }
    if (arrow.y) {
        return PlotPoint{.x = *x, .y = *arrow.y * panel.y.factor};
    }
    // Of marks that are equally near, such as a group's bars, it takes the highest.
    const auto rank = [&](const PlotPoint& point) {
        return std::pair(std::abs((panel.x.categories.empty() ? point.x : std::round(point.x)) - *x),
                         -point.base - point.y);
    };
    std::optional<PlotPoint> nearest;
    for (const Series& series : panel.as<Chart>().series) {
        if (!arrow.series.empty() && !equalIgnoringCase(series.label, arrow.series)) {
            continue;
        }
        for (const PlotPoint& point : series.points) {
            if (!std::isnan(point.y) && (!nearest || rank(point) < rank(*nearest))) {
                nearest = markOf(series, point);
            }
        }
    }
    return nearest;
}

void noteLostArrows(Plot& plot)
{
    for (const Arrow& arrow : plot.figure.arrows) {
        if (!targetOf(plot, arrow)) {
            plot.notes.push_back("The note “" + arrow.text + "” has nothing to point at.");
        }
    }
}

} // namespace accelscope::plot
