#pragma once

#include "core/plot/plot.h"
#include "views/look.h"

#include <QColor>
#include <QFont>
#include <QHash>
#include <QStringList>

class QPalette;

namespace accelscope {

/// All that differs between a figure on screen and on paper. Lengths are in the painter's pixels.
struct Theme {
    double unit = 1; ///< an eighth of the font's size: one point in an 8-point figure
    QFont font;
    QFont smallFont;
    QFont boldFont;
    double lineHeight = 0;
    QColor background;
    QColor ink;
    QColor quiet;
    QColor grid;
    bool isPaper = false;
    bool lettersPanels = false; ///< several panels are headed (a), (b) and so on
    /// This caches widths in `font`. Shaping text is most of a layout's time, and each repaint asks about the same
    /// labels.
    mutable QHash<QString, double> knownWidths;

    [[nodiscard]] static Theme forScreen(const QPalette& palette, int fontPixels);
    [[nodiscard]] static Theme forPaper(int fontPixels, bool isSerif = false);

    [[nodiscard]] double em() const { return 8 * unit; }
    [[nodiscard]] QColor colour(Style style) const;
    /// A colour on its way to the background: 0 leaves it as it is.
    [[nodiscard]] QColor faded(const QColor& colour, double share) const { return between(colour, background, share); }
    [[nodiscard]] double widthOf(const QString& text) const;
    [[nodiscard]] double smallShare() const { return static_cast<double>(smallFont.pixelSize()) / font.pixelSize(); }
    /// Gives at least one line. Only a line of one word may be too wide.
    [[nodiscard]] QStringList brokenBetweenWords(const QString& text, double width) const;
    /// Breaks into at most `mostLines` lines, inside a word if it must, and shortens the last if that is not enough.
    [[nodiscard]] QString wrapped(const QString& text, double width, int mostLines) const;
    [[nodiscard]] double heightOf(const QString& text) const;
};

/// Black or white, whichever reads better on that colour.
[[nodiscard]] QColor inkOn(const QColor& fill);

} // namespace accelscope
