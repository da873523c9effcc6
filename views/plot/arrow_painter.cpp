#include "views/plot/arrow_painter.h"

#include "core/plot/chart/arrows.h"
#include "core/plot/kinds/chart.h"
#include "views/plot/primitives.h"
#include "views/text.h"

#include <algorithm>

namespace accelscope {
namespace {

/// Gives points along all that the chart draws: its markers, its lines and the length of its bars.
std::vector<QPointF> inkedPoints(const PanelView& view)
{
    constexpr int samples = 12;
    std::vector<QPointF> inked;
    for (const Series& series : view.panel.as<Chart>().series) {
        for (std::size_t at = 0; at < series.points.size(); ++at) {
            const PlotPoint point = plot::markOf(series, series.points[at]);
            const QPointF to = view.frame.at(point);
            QPointF from = series.shape == Shape::Points || at == 0 ? to : view.frame.at(series.points[at - 1]);
            if (series.shape == Shape::Bars) {
                from = view.frame.at({.x = point.x, .y = view.frame.y.low});
            }
            for (int step = from == to ? samples : 0; step <= samples; ++step) {
                inked.push_back(from + (to - from) * step / samples);
            }
        }
    }
    return inked;
}

QPointF nearestIn(const QRectF& rect, QPointF to)
{
    return {std::clamp(to.x(), rect.left(), rect.right()), std::clamp(to.y(), rect.top(), rect.bottom())};
}

QRectF clearestPlace(const PanelView& view, QSizeF size, QPointF tip, const std::vector<QRectF>& taken)
{
    constexpr int steps = 16;
    const double em = view.theme.em();
    const std::vector<QPointF> inked = inkedPoints(view);
    const QRectF room = view.frame.rect.adjusted(em / 4, 0, -size.width(), -size.height());
    QRectF best;
    double least = std::numeric_limits<double>::max();
    for (int place = 0; place < (steps + 1) * (steps + 1); ++place) {
        const int row = place / (steps + 1);
        const QRectF box(room.topLeft() + QPointF(room.width() * (place % (steps + 1)), room.height() * row) / steps,
                         size);
        const QRectF around = box.adjusted(-em / 3, -em / 3, em / 3, em / 3);
        const auto covered =
            std::ranges::count_if(inked, [&](QPointF at) { return around.contains(at); }) +
            50 * std::ranges::count_if(taken, [&](const QRectF& one) { return around.intersects(one); });
        const double length = QLineF(nearestIn(box, tip), tip).length() / em;
        const double cost = 10 * static_cast<double>(covered) + (length < 1.5 ? 100 : length);
        if (cost < least) {
            least = cost;
            best = box;
        }
    }
    return best;
}

} // namespace

void paintArrows(QPainter& painter, const PanelView& view, std::size_t panel)
{
    const Theme& theme = view.theme;
    std::vector<QRectF> taken;
    for (const Arrow& arrow : view.plot.figure.arrows) {
        const std::optional<PlotPoint> target = plot::targetOf(view.plot, arrow);
        if (!target || static_cast<std::size_t>(arrow.panel) != panel + 1 ||
            !view.frame.rect.adjusted(-1, -1, 1, 1).contains(view.frame.at(*target))) {
            continue;
        }
        const QPointF tip = view.frame.at(*target);
        const QString text = theme.wrapped(toQt(arrow.text), view.frame.rect.width() / 2, 4);
        const QRectF box =
            clearestPlace(view, {theme.widthOf(text) + 2 * theme.unit, theme.heightOf(text)}, tip, taken);
        taken.push_back(box);
        // The shaft starts at the line that faces the tip, which may be shorter than the box.
        const QString facing = tip.y() > box.center().y() ? text.section('\n', -1) : text.section('\n', 0, 0);
        const bool isBeside = tip.y() > box.top() && tip.y() < box.bottom();
        const double inset = isBeside ? 0 : (theme.widthOf(text) - theme.widthOf(facing)) / 2;
        QLineF shaft(nearestIn(box.adjusted(inset, 0, -inset, 0), tip), tip);
        shaft.setLength(std::max(theme.unit, shaft.length() - 2 * theme.unit));
        const auto barb = [&](double turn) {
            return shaft.p2() + QLineF::fromPolar(3.5 * theme.unit, shaft.angle() + turn).p2();
        };
        painter.save();
        painter.fillRect(box, theme.background);
        painter.setPen(plainPen(theme.ink, 0.5 * theme.unit));
        painter.setBrush(theme.ink);
        painter.drawLine(shaft);
        painter.drawPolygon(QPolygonF({shaft.p2(), barb(160), barb(200)}));
        painter.setFont(theme.font);
        painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
        painter.restore();
    }
}

} // namespace accelscope
