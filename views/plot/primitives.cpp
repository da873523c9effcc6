#include "views/plot/primitives.h"

#include "core/plot/styles.h"
#include "views/plot/axis.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace accelscope {
namespace {

/// Clips a line to a rectangle by the Liang-Barsky algorithm.
std::optional<QLineF> clipped(const QLineF& line, const QRectF& bounds)
{
    double enter = 0;
    double leave = 1;
    for (const auto& [toward, room] : {std::pair(-line.dx(), line.x1() - bounds.left()),
                                       {line.dx(), bounds.right() - line.x1()},
                                       {-line.dy(), line.y1() - bounds.top()},
                                       {line.dy(), bounds.bottom() - line.y1()}}) {
        if (toward == 0 && room < 0) {
            return std::nullopt;
        }
        if (toward < 0) {
            enter = std::max(enter, room / toward);
        } else if (toward > 0) {
            leave = std::min(leave, room / toward);
        }
    }
    return enter <= leave ? std::optional(QLineF(line.pointAt(enter), line.pointAt(leave))) : std::nullopt;
}

QPolygonF regularPolygon(QPointF centre, double radius, int corners, double turn, double innerShare)
{
    QPolygonF shape;
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = 2 * std::numbers::pi * (turn + static_cast<double>(corner) / corners);
        shape << centre + QPointF(std::sin(angle), -std::cos(angle)) * radius * (corner % 2 == 1 ? innerShare : 1);
    }
    return shape;
}

void drawHatch(QPainter& painter, const QRectF& rect, int pattern, double spacing)
{
    static const std::vector<std::vector<QPointF>> directions{{},       {{1, -1}}, {{1, 1}},        {{1, -1}, {1, 1}},
                                                              {{1, 0}}, {{0, 1}},  {{1, 0}, {0, 1}}};
    const double reach = rect.width() + rect.height();
    QList<QLineF> lines;
    for (QPointF along : directions[static_cast<std::size_t>(pattern) % directions.size()]) {
        along /= std::hypot(along.x(), along.y());
        const int count = static_cast<int>(reach / 2 / spacing) + 1;
        for (int index = -count; index <= count; ++index) {
            const QPointF through = rect.center() + QPointF(-along.y(), along.x()) * spacing * index;
            if (const auto part = clipped({through - along * reach, through + along * reach}, rect)) {
                lines << *part;
            }
        }
    }
    painter.drawLines(lines);
}

} // namespace

QPen plainPen(const QColor& colour, double width)
{
    return {colour, width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin};
}

QPen linePen(const Theme& theme, Style style, Shape shape)
{
    static const std::vector<QList<qreal>> dashes{{}, {4, 1.6}, {1.1, 1.3}, {5, 1.3, 1.1, 1.3}, {8, 2}, {2.4, 2.4}};
    QPen pen = plainPen(theme.colour(style), (shape == Shape::Dashed || style.hue < 0 ? 0.8 : 1.15) * theme.unit);
    // Without markers, the dash is all that tells lines apart on paper in greyscale.
    int dash = shape == Shape::Line || !theme.isPaper ? dashOf(style) : patternOf(style);
    if (shape == Shape::Dashed) {
        dash = std::max(-style.hue, 1) + style.variant;
    }
    if (const QList<qreal>& pattern = dashes[static_cast<std::size_t>(dash) % dashes.size()]; !pattern.empty()) {
        pen.setDashPattern(pattern);
    } else if (!theme.isPaper) {
        pen.setCapStyle(Qt::SquareCap);
    }
    return pen;
}

void drawMarker(QPainter& painter, const Theme& theme, QPointF centre, Style style, bool isHollow, double scale)
{
    struct Outline {
        int corners;
        double radius;
        double turn;
        double innerShare = 1;
    };
    static const std::vector<Outline> outlines{
        {0, 1, 0},          {4, 1.25, 0.125}, {3, 1.35, 0},          {4, 1.3, 0},     {3, 1.35, 0.5},
        {10, 1.5, 0, 0.45}, {3, 1.35, 0.25},  {8, 1.5, 0.125, 0.42}, {3, 1.35, 0.75}, {5, 1.15, 0}};
    const Outline& outline = outlines[static_cast<std::size_t>(patternOf(style)) % outlines.size()];
    const double radius = 1.65 * theme.unit * scale * outline.radius * (style.hue < -1 ? 1.25 : 1);
    painter.setPen(plainPen(theme.colour(style), 0.65 * theme.unit));
    painter.setBrush(isHollow ? theme.background : theme.colour(style));
    if (outline.corners == 0) {
        painter.drawEllipse(centre, radius, radius);
    } else {
        painter.drawPolygon(regularPolygon(centre, radius, outline.corners, outline.turn, outline.innerShare));
    }
}

void drawBar(QPainter& painter, const Theme& theme, const QRectF& rect, Style style, bool isHollow)
{
    const QColor colour = theme.colour(style);
    if (!theme.isPaper) { // Whole pixels keep the edges sharp, and one of them parts neighbours.
        const QRect pixels = QRect(rect.topLeft().toPoint(), rect.bottomRight().toPoint())
                                 .adjusted(0, 0, rect.width() > 4 ? -2 : -1, rect.height() > 4 ? -2 : -1);
        painter.fillRect(pixels, colour);
        if (isHollow && std::min(pixels.width(), pixels.height()) > 2) {
            painter.fillRect(pixels.adjusted(1, 1, -1, -1), theme.faded(colour, 0.75));
        }
        return;
    }
    painter.fillRect(rect, isHollow ? theme.background : colour);
    if (std::max(rect.width(), rect.height()) >= 2.5 * theme.unit &&
        std::min(rect.width(), rect.height()) >= theme.unit) {
        const QColor contrast = qGray(colour.rgb()) > 140 ? colour.darker(240) : between(colour, Qt::white, 0.7);
        painter.setPen(plainPen(isHollow ? colour : contrast, 0.4 * theme.unit));
        drawHatch(painter, rect, patternOf(style), 3.3 * theme.unit);
    }
    if (isHollow || rect.width() >= 2.5 * theme.unit) {
        painter.setPen(plainPen(isHollow ? colour : colour.darker(170), (isHollow ? 0.8 : 0.35) * theme.unit));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(rect);
    }
}

QColor categoryColour(const Theme& theme, Style style, bool isPale)
{
    if (theme.background.lightness() >= 128) {
        return theme.colour(style);
    }
    return theme.faded(theme.colour({.hue = style.hue, .isPart = style.isPart}), isPale ? 0.72 : 0);
}

QColor heatColour(const Plot& plot, double share)
{
    std::array<QRgb, 5> stops{0xFBF3C0, 0xA5D6A9, 0x46A9B8, 0x2A64A5, 0x16235C};
    if (plot.colourCentre) {
        const double centre = std::clamp(Scale::of(*plot.colour, 0, 0).fraction(*plot.colourCentre), 1e-9, 1 - 1e-9);
        share = share < centre ? share / centre / 2 : 0.5 + (share - centre) / (1 - centre) / 2;
        stops = {0xC8452F, 0xF4B393, 0xE9E9E9, 0x92C5DE, 0x2166AC};
    }
    const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return between(stops.at(below), stops.at(below + 1), place - static_cast<double>(below));
}

void drawLegendIcon(QPainter& painter, const Theme& theme, const QRectF& rect, const LegendEntry& entry)
{
    const QPointF centre = rect.center();
    const QRectF swatch(centre.x() - 4 * theme.unit, centre.y() - 3 * theme.unit, 8 * theme.unit, 6 * theme.unit);
    if (entry.isFlat) {
        painter.fillRect(swatch, categoryColour(theme, entry.style, entry.isPale));
    } else if (entry.shape == Shape::Bars) {
        drawBar(painter, theme, swatch, entry.style, entry.isHollow);
    } else if (entry.shape == Shape::Range) {
        painter.setPen(plainPen(theme.ink, 0.55 * theme.unit));
        const QRectF ends = swatch.adjusted(-theme.unit, 1.5 * theme.unit, theme.unit, -1.5 * theme.unit);
        painter.drawLines(QList<QLineF>{{ends.left(), centre.y(), ends.right(), centre.y()},
                                        {ends.topLeft(), ends.bottomLeft()},
                                        {ends.topRight(), ends.bottomRight()}});
    } else if (entry.shape != Shape::Points) {
        painter.setPen(linePen(theme, entry.style, entry.shape));
        painter.drawLine(QLineF(rect.left(), centre.y(), rect.right(), centre.y()));
    }
    if (entry.shape == Shape::Line || entry.shape == Shape::Points) {
        drawMarker(painter, theme, centre, entry.style, entry.isHollow);
    }
}

void drawClipped(QPainter& painter, const QPolygonF& line, const QRectF& bounds)
{
    // Square caps close the joints, and Qt draws segments much faster than it fills the outline of a joined line.
    const bool isBySegment = painter.pen().style() == Qt::SolidLine && painter.pen().capStyle() == Qt::SquareCap;
    QPolygonF stretch;
    for (qsizetype index = 1; index < line.size(); ++index) {
        const std::optional<QLineF> part = clipped({line[index - 1], line[index]}, bounds);
        if (!part) {
            continue;
        }
        if (isBySegment) {
            painter.drawLine(*part);
            continue;
        }
        if (stretch.empty() || stretch.back() != part->p1()) {
            painter.drawPolyline(stretch);
            stretch = QList{part->p1()};
        }
        stretch << part->p2();
    }
    painter.drawPolyline(stretch);
}

LabelPlacer::LabelPlacer(QPainter& painter, const Theme& theme, const QRectF& bounds)
    : m_painter(painter), m_theme(theme), m_bounds(bounds)
{
}

QSizeF LabelPlacer::sizeOf(const QString& text) const
{
    return QSizeF(m_theme.widthOf(text), m_theme.lineHeight * 0.95) * m_theme.smallShare() + QSizeF(m_theme.unit, 0);
}

bool LabelPlacer::write(const QString& text, const std::vector<QPointF>& centres, const QColor& colour)
{
    QRectF rect({}, sizeOf(text));
    for (const QPointF& centre : centres) {
        rect.moveCenter(centre);
        if (m_bounds.contains(rect) &&
            std::ranges::none_of(m_taken, [&](const QRectF& other) { return other.intersects(rect); })) {
            m_taken.push_back(rect);
            m_painter.setFont(m_theme.smallFont);
            m_painter.setPen(colour);
            m_painter.drawText(rect, Qt::AlignCenter | Qt::TextDontClip, text);
            return true;
        }
    }
    return false;
}

} // namespace accelscope
