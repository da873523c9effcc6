#include "core/base/readable_units.h"
#include "views/kinds/chart_renderer.h"
#include "views/plot/primitives.h"

#include <algorithm>

namespace accelscope {
namespace {

QRectF heatCellRect(const Frame& frame, double column, std::size_t row)
{
    const auto place = static_cast<double>(row);
    return QRectF(QPointF(frame.across(column - 0.5), frame.up(place + 0.5)),
                  QPointF(frame.across(column + 0.5), frame.up(place - 0.5))) &
           frame.rect;
}

NumberStyle styleOfCells(const Plot& plot)
{
    std::vector<double> numbers;
    for (const Panel& panel : plot.panels) {
        for (const Series& row : panel.as<Chart>().series) {
            std::ranges::transform(row.points, std::back_inserter(numbers), &PlotPoint::y);
        }
    }
    return {numbers, plot.colour->isLogarithmic};
}

class HeatMapRenderer final : public ChartRenderer {
public:
    HeatMapRenderer() : ChartRenderer({.opensRuns = true}) {}

    [[nodiscard]] double height(const Plot& plot, double /*width*/, std::size_t /*rows*/,
                                const Theme& theme) const override
    {
        return std::clamp(static_cast<double>(plot.panels.front().y.categories.size()) * 1.35, 6.0, 42.0) * theme.em();
    }

    void paint(QPainter& painter, const PanelView& view) const override
    {
        const std::vector<Series>& rows = view.panel.as<Chart>().series;
        const Scale scale = Scale::of(*view.plot.colour, 0, 0);
        const LabelPlacer ruler(painter, view.theme, {});
        const NumberStyle written = styleOfCells(view.plot);
        bool hasValues = view.plot.figure.values;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (const PlotPoint& point : rows[row].points) {
                const QRectF rect = heatCellRect(view.frame, point.x, row);
                const double seam = std::min(0.25 * view.theme.unit, std::min(rect.width(), rect.height()) / 20);
                painter.fillRect(rect.adjusted(seam, seam, -seam, -seam),
                                 heatColour(view.plot, scale.fraction(point.y)));
                const QSizeF label = hasValues ? ruler.sizeOf(written(point.y)) : QSizeF();
                hasValues = hasValues && label.width() <= rect.width() && label.height() <= rect.height();
            }
        }
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (const PlotPoint& point : rows[row].points) {
                const QRectF rect = heatCellRect(view.frame, point.x, row);
                const QColor ink = inkOn(heatColour(view.plot, scale.fraction(point.y)));
                if (hasValues) {
                    LabelPlacer(painter, view.theme, rect.adjusted(-1, -1, 1, 1))
                        .write(written(point.y), {rect.center()}, ink);
                }
                if (view.isSelected(point.run) && view.plot.figure.table.empty()) {
                    painter.setPen(plainPen(ink, 1.2 * view.theme.unit));
                    painter.setBrush(Qt::NoBrush);
                    painter.drawRect(rect.adjusted(1, 1, -1, -1));
                }
            }
        }
    }

    [[nodiscard]] std::optional<Hit> hit(const PanelView& view, QPointF at) const override
    {
        const std::vector<Series>& rows = view.panel.as<Chart>().series;
        const Panel& panel = view.panel;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (const PlotPoint& point : rows[row].points) {
                if (const QRectF rect = heatCellRect(view.frame, point.x, row); rect.contains(at)) {
                    return Hit{panel.x.title() + ": " + panel.x.categoryAt(point.x) + "\n" + panel.y.title() + ": " +
                                   panel.y.categories[row] + "\n" + view.plot.colour->label + ": " +
                                   readableQuantity(point.y, view.plot.colour->unit, 7),
                               point.run, rect};
                }
            }
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] QPointF placeOf(const Frame& frame, std::size_t series, const PlotPoint& point) const override
    {
        return frame.at({.x = point.x, .y = static_cast<double>(series)});
    }
};

} // namespace

std::unique_ptr<PanelRenderer> heatmapRenderer()
{
    return std::make_unique<HeatMapRenderer>();
}

} // namespace accelscope
