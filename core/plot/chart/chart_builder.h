#pragma once

#include "core/plot/chart/cells.h"
#include "core/plot/kinds/chart.h"

namespace accelscope::plot {

/// Builds lines, bars, scatter plots and heat maps.
void buildChart(const PlotInput& input, Plot& plot);

/// Arranges a bar chart's categories and bars: order, top, the summary group, slots and stacks (bars.cpp).
void arrangeBars(Plot& plot);

/// Gives the Pareto front of a scatter plot, in order of x (axes.cpp).
[[nodiscard]] std::vector<PlotPoint> frontOf(const Panel& panel, Better x, Better y);

/// Rescales each axis to a readable unit, and gives panels that share a quantity the same span (axes.cpp).
void finishAxes(Plot& plot);

/// Whether numbers step by about a constant factor, and so belong on a logarithmic axis (axes.cpp).
[[nodiscard]] bool isGeometric(const std::vector<double>& rising);

} // namespace accelscope::plot
