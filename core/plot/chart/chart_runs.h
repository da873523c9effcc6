#pragma once

#include "core/plot/kind_traits.h"

namespace accelscope::plot {

constexpr std::size_t mostSeries = 24;

/// Gives the runs that a chart shows: all of the input's, or a few of them if they are too many to tell apart.
[[nodiscard]] std::vector<std::size_t> runsToChart(PlotInput input, Plot& plot);

} // namespace accelscope::plot
