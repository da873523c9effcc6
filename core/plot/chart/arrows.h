#pragma once

#include "core/plot/kinds/chart.h"

namespace accelscope::plot {

/// Gives a point where it is drawn: a bar stands beside the middle of its group.
[[nodiscard]] PlotPoint markOf(const Series& series, PlotPoint point);

/// Gives the place that an arrow points at, in the units of its panel's axes. There is none if the panel is no chart,
/// or lacks the category or the series.
[[nodiscard]] std::optional<PlotPoint> targetOf(const Plot& plot, const Arrow& arrow);

/// Notes each arrow that has nothing to point at.
void noteLostArrows(Plot& plot);

} // namespace accelscope::plot
