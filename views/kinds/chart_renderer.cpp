#include "views/kinds/chart_renderer.h"

#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "views/kinds/bar_values.h"

#include <QPainter>

#include <algorithm>

namespace accelscope {
namespace {

std::string describePoint(const Figure& figure, const Panel& panel, const Series& series, std::size_t index)
{
    constexpr int digits = 7;
    const PlotPoint& point = series.points[index];
    const auto line = [](const PlotAxis& axis, const std::string& value) {
        return axis.label.empty() ? value : axis.label + ": " + value;
    };
    std::vector<std::string> lines{series.label, series.pointLabels.empty() ? "" : series.pointLabels[index],
                                   line(panel.x, panel.x.categories.empty()
                                                     ? readableQuantity(point.x, panel.x.unit, digits)
                                                     : panel.x.categoryAt(point.x)),
                                   line(panel.y, readableQuantity(point.y, panel.y.unit, digits))};
    if (!std::isnan(point.low)) {
        const bool isRange = !figure.yRange.empty() || figure.errors == ErrorStyle::Spread;
        lines.push_back((isRange ? "From " : "95% interval: ") + readableQuantity(point.low, panel.y.unit) + " to " +
                        readableQuantity(point.high, panel.y.unit));
    }
    std::erase(lines, "");
    return joined(lines, "\n");
}

} // namespace

std::optional<double> ChartRenderer::leastWidth(const Plot& plot, const Theme& theme) const
{
    const auto categories = static_cast<double>(plot.panels.front().x.categories.size());
    return std::max(14.0, 4 + categories * std::max(1.3, 0.55 * barsPerCategory(plot))) * theme.em();
}

double ChartRenderer::height(const Plot& plot, double width, std::size_t rows, const Theme& theme) const
{
    // Across a whole window, the usual height would leave a flat strip.
    const double across = theme.isPaper || rows > 1 ? 0 : width * static_cast<double>(plot.panels.size());
    return std::max(across * 0.2,
                    std::clamp(width * 0.6, (rows > 1 ? 8 : 10) * theme.em(), (rows > 1 ? 10 : 14.5) * theme.em()));
}

std::optional<PanelRenderer::Sideways> ChartRenderer::sideways(const Plot& plot, const Theme& theme) const
{
    if (!m_options.hasBars) {
        return std::nullopt;
    }
    const int bars = barsPerCategory(plot);
    const double perBar = bars > 1 ? bars / barGroupWidth : 1; // from a bar's thickness to its category's
    const double value = widestValue(plot, theme);
    const double thickness = value > 0 ? theme.lineHeight * theme.smallShare() * 0.95 : 3.6 * theme.unit;
    const double least = theme.lineHeight * (plot.panels.front().x.categories.size() > 12 ? 1 : 1.3);
    return Sideways{std::max(least, perBar * thickness), value, perBar * value};
}

bool ChartRenderer::isWide(const Plot& plot) const
{
    const std::size_t bars = plot.panels.front().x.categories.size() * static_cast<std::size_t>(barsPerCategory(plot));
    return plot.panels.size() > 2 || bars * plot.panels.size() > 36;
}

std::string ChartRenderer::textOf(const Panel& panel) const
{
    std::string text;
    for (const Guide& guide : panel.as<Chart>().guides) {
        text += guide.label;
    }
    for (const Series& series : panel.as<Chart>().series) {
        text += joined(series.pointLabels, "");
    }
    return text;
}

std::optional<Hit> ChartRenderer::hit(const PanelView& view, QPointF at) const
{
    const double ring = 3.6 * view.theme.unit;
    double nearest = 3 * ring;
    const Series* best = nullptr;
    std::size_t bestIndex = 0;
    QRectF outline;
    for (const Series& series : view.panel.as<Chart>().series) {
        for (std::size_t index = 0; index < series.points.size(); ++index) {
            const bool isBar = series.shape == Shape::Bars;
            const QRectF rect =
                isBar ? barRect(view.frame, series, series.points[index])
                      : QRectF(view.frame.at(series.points[index]) - QPointF(ring, ring), QSizeF(2 * ring, 2 * ring));
            const double distance = isBar ? (rect.adjusted(0, -2, 2, 0).contains(at) ? ring : 4 * ring)
                                          : (rect.center() - at).manhattanLength();
            if (distance <= nearest) {
                nearest = distance;
                best = &series;
                bestIndex = index;
                outline = rect;
            }
        }
    }
    if (best == nullptr) {
        return std::nullopt;
    }
    return Hit{describePoint(view.plot.figure, view.panel, *best, bestIndex), best->points[bestIndex].run, outline,
               best->shape != Shape::Bars};
}

Response ChartRenderer::click(const PanelView& view, const Pointer& pointer)
{
    Response response{.picked = PanelRenderer::click(view, pointer).picked, .opensPicked = m_options.opensRuns};
    const double place = std::round(view.frame.x.valueAt(view.frame.fractionsAt(pointer.at).x()));
    if (view.plot.figure.x == "layer" && view.plot.figure.group == LayerGroup::None && place >= 0 &&
        place < static_cast<double>(view.panel.x.categories.size())) {
        response.subject = view.panel.x.categoryAt(place);
    }
    return response;
}

Response ChartRenderer::drop(const PanelView& view, const Pointer& pointer)
{
    if (pointer.button != Qt::LeftButton) {
        return {};
    }
    const QRectF area = QRectF(pointer.pressed, pointer.at).normalized();
    const std::vector<Series>& all = view.panel.as<Chart>().series;
    std::vector<std::size_t> runs;
    for (std::size_t index = 0; index < all.size(); ++index) {
        for (const PlotPoint& point : all[index].points) {
            const bool isInside = all[index].shape == Shape::Bars
                                      ? area.intersects(barRect(view.frame, all[index], point))
                                      : area.contains(placeOf(view.frame, index, point));
            if (isInside && point.run != noRun) {
                runs.push_back(point.run);
            }
        }
    }
    std::ranges::sort(runs);
    runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
    return {.picked = runs};
}

void ChartRenderer::paintFeedback(QPainter& painter, const PlotLayout& /*layout*/, const Theme& /*theme*/,
                                  const std::optional<Pointer>& pointer) const
{
    if (pointer && pointer->button == Qt::LeftButton && pointer->isDragging) {
        painter.fillRect(QRectF(pointer->pressed, pointer->at), painter.brush());
    }
}

QPointF ChartRenderer::placeOf(const Frame& frame, std::size_t /*series*/, const PlotPoint& point) const
{
    return frame.at(point);
}

std::unique_ptr<PanelRenderer> lineRenderer()
{
    return std::make_unique<ChartRenderer>(ChartRenderer::Options());
}

std::unique_ptr<PanelRenderer> barRenderer()
{
    return std::make_unique<ChartRenderer>(ChartRenderer::Options{.hasBars = true});
}

std::unique_ptr<PanelRenderer> stackedRenderer()
{
    return barRenderer();
}

std::unique_ptr<PanelRenderer> scatterRenderer()
{
    return std::make_unique<ChartRenderer>(ChartRenderer::Options{.opensRuns = true});
}

std::unique_ptr<PanelRenderer> frontRenderer()
{
    return scatterRenderer();
}

std::unique_ptr<PanelRenderer> distributionRenderer()
{
    return lineRenderer();
}

} // namespace accelscope
