#pragma once

#include "core/plot/plot.h"

#include <nlohmann/json_fwd.hpp>

// These make parts of the document that resources/export/plot.py draws, for the kinds that add to it.
namespace accelscope::plot {

[[nodiscard]] nlohmann::ordered_json scriptAxis(const PlotAxis& axis);
/// Gives the keys that a series shares with its entry in the legend.
[[nodiscard]] nlohmann::ordered_json scriptStyle(const LegendEntry& look);

} // namespace accelscope::plot
