#pragma once

#include "core/plot/plot.h"

namespace accelscope::plot {

/// Gives the place that an arrow points at, in the units of its panel's axes. There is none if the panel is no chart,
/// or lacks the category or the series.
[[nodiscard]] std::optional<PlotPoint> targetOf(const Plot& plot, const Arrow& arrow);

/// Notes each arrow that has nothing to point at.
void noteLostArrows(Plot& plot);

} // namespace accelscope::plot
