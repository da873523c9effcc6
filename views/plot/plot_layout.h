#pragma once

#include "views/plot/axis.h"

namespace accelscope {

/// What a text of a figure is.
enum class TextRole { Other, Footnote, Heading, Name, XTitle, YTitle, ColourTitle };

struct PlacedText {
    QRectF rect;
    QString text;
    Qt::Alignment alignment = Qt::AlignCenter;
    TextRole role = TextRole::Other;
    std::string source;         ///< the label as the plot has it: unbroken, and without its unit
    bool isTurned = false;      ///< reads upwards
    std::optional<Style> style; ///< of the line that it names
};

struct PlacedPanel {
    Frame frame;
    Ticks bottom;
    Ticks left;
    bool showsBottom = true; ///< panels that share an axis label it only once
    bool showsLeft = true;
};

struct PlacedLegendEntry {
    QRectF icon;
    std::size_t entry = 0;
};

/// Where everything goes, so that no text is clipped or overlaps.
struct PlotLayout {
    QSizeF size;
    std::vector<PlacedPanel> panels;
    std::vector<PlacedText> texts;
    std::vector<PlacedLegendEntry> legend;
    QRectF colourBar;
    Ticks colourTicks;
    bool fits = true; ///< false if the size is too small for the labels and a trace of each panel

    [[nodiscard]] std::optional<std::size_t> panelAt(QPointF at) const;
};

/// Gives each panel's axes in full, without a place yet.
[[nodiscard]] std::vector<Frame> wholeViews(const Plot& plot);

/// `views` holds each panel's scales. With a height of 0, the figure gets the height that suits it.
[[nodiscard]] PlotLayout layOut(const Plot& plot, const std::vector<Frame>& views, QSizeF size, const Theme& theme);

} // namespace accelscope
