#include "views/kinds/bar_values.h"

#include <algorithm>
#include <map>

namespace accelscope {
namespace {

std::vector<BarValue> barEnds(const Panel& panel)
{
    std::map<std::pair<double, int>, BarValue> ends;
    for (const Series& series : panel.as<Chart>().series) {
        for (std::size_t at = 0; series.shape == Shape::Bars && at < series.points.size(); ++at) {
            ends[{series.points[at].x, series.slot}] = {&series, &series.points[at]};
        }
    }
    std::vector<BarValue> values;
    for (const auto& end : ends) {
        values.push_back(end.second);
    }
    return values;
}

} // namespace

std::vector<BarValue> barValues(const Plot& plot, const Panel& panel)
{
    if (!plot.figure.values) {
        return {};
    }
    std::vector<double> numbers;
    for (const Panel& other : plot.panels) {
        if (other.y.title() == panel.y.title() && other.y.high == panel.y.high) {
            for (const BarValue& value : barEnds(other)) {
                numbers.push_back(value.point->base + value.point->y);
            }
        }
    }
    const NumberStyle style(numbers, panel.y.isLogarithmic);
    std::vector<BarValue> values = barEnds(panel);
    for (BarValue& value : values) {
        value.text = style(value.point->base + value.point->y);
    }
    return values;
}

double widestValue(const Plot& plot, const Theme& theme)
{
    double widest = 0;
    for (const Panel& panel : plot.panels) {
        for (const BarValue& value : barValues(plot, panel)) {
            widest = std::max(widest, theme.widthOf(value.text) * theme.smallShare() + 1.5 * theme.unit);
        }
    }
    return widest;
}

int barsPerCategory(const Plot& plot)
{
    const std::vector<Series>& series = plot.panels.front().as<Chart>().series;
    return series.empty() ? 1 : series.front().slotCount;
}

QRectF barRect(const Frame& frame, const Series& series, const PlotPoint& point)
{
    const double group = series.slotCount > 1 ? barGroupWidth : 0.68;
    const double first = point.x - group / 2 + group * series.slot / series.slotCount;
    const auto corner = [&](double x, double y) {
        const QPointF at = frame.at({.x = x, .y = y});
        return QPointF(std::clamp(at.x(), frame.rect.left(), frame.rect.right()),
                       std::clamp(at.y(), frame.rect.top(), frame.rect.bottom()));
    };
    return QRectF(corner(first, point.base + point.y), corner(first + group / series.slotCount, point.base))
        .normalized();
}

} // namespace accelscope
