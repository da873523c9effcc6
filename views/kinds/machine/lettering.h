#pragma once

#include "views/plot/theme.h"

#include <QFontMetricsF>

class QPainter;

namespace accelscope::machine {

/// The small type of a machine's labels, at the size of its picture. In a small picture on screen it stays legible, and
/// says less.
class Lettering {
public:
    static constexpr double lineEms = 1.05;

    Lettering(const Theme& theme, double em);

    [[nodiscard]] double line() const { return m_isEnlarged ? m_plain.pixelSize() : lineEms * m_em; }
    [[nodiscard]] double widthOf(const QString& text, bool isBold = false) const;
    [[nodiscard]] double emsOf(const QString& text, bool isBold = false) const
    {
        return 1.02 * widthOf(text, isBold) / m_em;
    }
    /// Breaks after spaces and underscores, and before the capitals inside a name. A line of one word may be too wide.
    [[nodiscard]] QStringList broken(const QString& text, double width, bool isBold) const;

    /// Writes one line, shortened if it must be. Type that is too small to read is left out.
    void write(QPainter& painter, const QRectF& rect, const QString& text, Qt::Alignment alignment,
               bool isBold = false) const;
    /// Writes the first of the choices that fits, in the middle. Each is a list of paragraphs, of which the first is
    /// bold.
    void writeFitting(QPainter& painter, const QRectF& rect, const std::vector<QStringList>& choices) const;

private:
    [[nodiscard]] QString shortened(const QString& text, double width, bool isBold) const;

    double m_em;
    bool m_isEnlarged;
    QFont m_plain;
    QFont m_bold;
    QFontMetricsF m_plainMetrics;
    QFontMetricsF m_boldMetrics;
};

} // namespace accelscope::machine
