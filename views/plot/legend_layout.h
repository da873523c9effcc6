#pragma once

#include "views/plot/plot_layout.h"

// A series is named either in the legend, or at the end of its line.
namespace accelscope {

/// Gives the width that names at the lines' ends take right of the last panel, or 0 if they belong in the legend.
[[nodiscard]] double roomForLineNames(const Plot& plot, const Frame& lastView, const QRectF& area, const Theme& theme);
/// The panels must have their places.
void placeLineNames(const Plot& plot, const Theme& theme, PlotLayout& layout);

/// Places the legend along one side of `area`, and takes its room out of it.
void placeLegend(const Plot& plot, bool namesLines, const Theme& theme, QRectF& area, PlotLayout& layout);

} // namespace accelscope
