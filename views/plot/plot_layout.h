#pragma once

#include "views/plot/axis.h"

namespace accelscope {

struct PlacedText {
    QRectF rect;
    QString text;
    Qt::Alignment alignment = Qt::AlignCenter;
    bool isTurned = false; ///< reads upwards
    bool isFootnote = false;
};

struct PlacedPanel {
    Frame frame;
    Ticks x;
    Ticks y;
    bool showsX = true; ///< panels that share an axis label it only once
    bool showsY = true;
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
