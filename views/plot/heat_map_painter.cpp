#include "core/base/readable_units.h"
#include "views/plot/panel_painters.h"
#include "views/plot/primitives.h"

#include <algorithm>
#include <array>

namespace accelscope {
namespace {

/// From pale yellow to dark blue. Lightness falls all the way, so the order survives greyscale and colour blindness.
QColor heatColour(double share)
{
    constexpr std::array<QRgb, 5> stops{0xFBF3C0, 0xA5D6A9, 0x46A9B8, 0x2A64A5, 0x16235C};
    const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    const auto mix = [&](int (*channel)(QRgb)) {
        return qRound(channel(stops.at(below)) +
                      (channel(stops.at(below + 1)) - channel(stops.at(below))) * (place - static_cast<double>(below)));
    };
    return {mix(qRed), mix(qGreen), mix(qBlue)};
}

QRectF cellRect(const Frame& frame, double column, std::size_t row)
{
    const auto place = static_cast<double>(row);
    return QRectF(QPointF(frame.across(column - 0.5), frame.up(place + 0.5)),
                  QPointF(frame.across(column + 0.5), frame.up(place - 0.5))) &
           frame.rect;
}

} // namespace

void paintHeatMap(QPainter& painter, const PanelView& view)
{
    const Scale scale = Scale::of(view.panel.colour, 0, 0);
    const LabelPlacer ruler(painter, view.theme, {});
    bool hasValues = view.plot.figure.values;
    for (std::size_t row = 0; row < view.panel.series.size(); ++row) {
        for (const PlotPoint& point : view.panel.series[row].points) {
            const QRectF rect = cellRect(view.frame, point.x, row);
            const double seam = std::min(0.25 * view.theme.unit, std::min(rect.width(), rect.height()) / 20);
            painter.fillRect(rect.adjusted(seam, seam, -seam, -seam), heatColour(scale.fraction(point.y)));
            const QSizeF label = hasValues ? ruler.sizeOf(compactNumber(point.y)) : QSizeF();
            hasValues = hasValues && label.width() <= rect.width() && label.height() <= rect.height();
        }
    }
    for (std::size_t row = 0; row < view.panel.series.size(); ++row) {
        for (const PlotPoint& point : view.panel.series[row].points) {
            const QRectF rect = cellRect(view.frame, point.x, row);
            const QColor ink = inkOn(heatColour(scale.fraction(point.y)));
            if (hasValues) {
                LabelPlacer(painter, view.theme, rect.adjusted(-1, -1, 1, 1))
                    .write(compactNumber(point.y), {rect.center()}, ink);
            }
            if (view.isSelected(point.run) && view.plot.figure.table.empty()) {
                painter.setPen(plainPen(ink, 1.2 * view.theme.unit));
                painter.setBrush(Qt::NoBrush);
                painter.drawRect(rect.adjusted(1, 1, -1, -1));
            }
        }
    }
}

void paintColourBar(QPainter& painter, const PlotAxis& axis, const PlotLayout& layout, const Theme& theme)
{
    constexpr int slices = 48;
    const QRectF& bar = layout.colourBar;
    for (int slice = 0; slice < slices; ++slice) {
        // Each reaches to the top, so that no viewer shows seams between them.
        painter.fillRect(bar.adjusted(0, 0, 0, -bar.height() * slice / slices), heatColour((slice + 0.5) / slices));
    }
    painter.setFont(theme.font);
    painter.setPen(plainPen(theme.ink, 0.5 * theme.unit));
    for (const auto& [value, label] : layout.colourTicks.marks) {
        const double y = bar.bottom() - Scale::of(axis, 0, 0).fraction(value) * bar.height();
        painter.drawLine(QLineF(bar.right(), y, bar.right() + 2 * theme.unit, y));
        painter.drawText(QRectF(bar.right() + 3.5 * theme.unit, y - theme.lineHeight / 2, layout.colourTicks.depth,
                                theme.lineHeight),
                         Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip, label);
    }
}

std::optional<Hit> hitHeatMap(const PanelView& view, QPointF at)
{
    const Panel& panel = view.panel;
    for (std::size_t row = 0; row < panel.series.size(); ++row) {
        for (const PlotPoint& point : panel.series[row].points) {
            if (const QRectF rect = cellRect(view.frame, point.x, row); rect.contains(at)) {
                return Hit{panel.x.title() + ": " + panel.x.categoryAt(point.x) + "\n" + panel.y.title() + ": " +
                               panel.y.categories[row] + "\n" + panel.colour.label + ": " +
                               readableQuantity(point.y, panel.colour.unit, 7),
                           point.run, rect};
            }
        }
    }
    return std::nullopt;
}

} // namespace accelscope
