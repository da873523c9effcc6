#pragma once

#include "core/model/result.h"
#include "core/plot/plot.h"

#include <nlohmann/json_fwd.hpp>

// A plot in forms that need no painter.
namespace accelscope {

/// Gives the plotted numbers, one row a point, in the units of the axes.
[[nodiscard]] Table plottedNumbers(const Plot& plot);

/// Gives the same numbers for a paper. A chart gets a row for each x, and a column for each series.
[[nodiscard]] Table pivotedNumbers(const Plot& plot);

/// Writes those as a LaTeX table that names their quantity and unit, with the footnote.
[[nodiscard]] std::string plotAsLatex(const Plot& plot);

/// Writes a script that holds its own data and redraws the plot. A height of 0 follows the content. Throws InputError
/// for a kind that has no such form.
[[nodiscard]] std::string matplotlibScript(const Plot& plot, double widthInches, double heightInches,
                                           std::string_view stamp);

/// Writes Chrome's trace event format, which Perfetto opens: a process for each timeline, and a thread for each track.
[[nodiscard]] std::string chromeTrace(const std::vector<std::pair<std::string, const Timeline*>>& timelines);

// The kinds use these for their parts of the document that resources/export/plot.py draws.
[[nodiscard]] nlohmann::ordered_json scriptAxis(const PlotAxis& axis);
/// Gives the keys that a series shares with its entry in the legend.
[[nodiscard]] nlohmann::ordered_json scriptStyle(const LegendEntry& look);

} // namespace accelscope
