#pragma once

#include "views/plot/theme.h"

#include <QPainter>

// These are the primitives from which every kind of figure is drawn. Shapes are cut to size here, since SVG output
// ignores clipping.
namespace accelscope {

[[nodiscard]] QPen linePen(const Theme& theme, Style style, Shape shape);
[[nodiscard]] QPen plainPen(const QColor& colour, double width);

void drawMarker(QPainter& painter, const Theme& theme, QPointF centre, Style style, bool isHollow, double scale = 1);
/// On paper the bar is hatched and outlined too, for greyscale.
void drawBar(QPainter& painter, const Theme& theme, const QRectF& rect, Style style, bool isHollow);
void drawLegendIcon(QPainter& painter, const Theme& theme, const QRectF& rect, const LegendEntry& entry);
/// Draws the parts of a line that lie inside `bounds`, with the painter's pen.
void drawClipped(QPainter& painter, const QPolygonF& line, const QRectF& bounds);

/// The flat colour of a timeline's or a diagram's category.
[[nodiscard]] QColor categoryColour(const Theme& theme, Style style, bool isPale);

/// Gives the colour at a share of a plot's colour bar. It runs from pale yellow to dark blue, and lightness falls all
/// the way, so the order survives greyscale and colour blindness. A bar with a centre is red below it and blue above.
[[nodiscard]] QColor heatColour(const Plot& plot, double share);

/// Writes labels inside a panel, but only where they collide with nothing written or reserved before.
class LabelPlacer {
public:
    LabelPlacer(QPainter& painter, const Theme& theme, const QRectF& bounds);

    [[nodiscard]] QSizeF sizeOf(const QString& text) const;
    void reserve(const QRectF& rect) { m_taken.push_back(rect); }
    /// Tries each centre in turn. Returns whether one was free.
    bool write(const QString& text, const std::vector<QPointF>& centres, const QColor& colour);

private:
    QPainter& m_painter;
    const Theme& m_theme;
    QRectF m_bounds;
    std::vector<QRectF> m_taken;
};

} // namespace accelscope
