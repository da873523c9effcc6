#pragma once

#include "core/plot/kind_traits.h"

namespace accelscope::plot {

/// A chart with a point for each design of a search, which marks the best and those that break a limit.
void buildFront(const PlotInput& input, Plot& plot);

} // namespace accelscope::plot
