#pragma once

#include "views/plot/plot_layout.h"

namespace accelscope {

struct GridRoom {
    QRectF area;
    bool choosesHeight = false; ///< the area is as tall as the panels want
    double keptRight = 0;       ///< stays free right of the last column
};

/// Places the panels in rows and columns, with their ticks, titles and colour bar. Bars lie on their side if their
/// names or values would not fit upright. Returns the height that all this takes.
double placePanels(const Plot& plot, const std::vector<Frame>& views, const GridRoom& room, const Theme& theme,
                   PlotLayout& layout);

} // namespace accelscope
