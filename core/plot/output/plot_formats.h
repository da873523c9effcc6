#pragma once

#include "core/model/result.h"
#include "core/plot/plot.h"

// A plot in forms that need no painter.
namespace accelscope {

/// The plotted numbers, one row a point, in the units of the axes.
[[nodiscard]] Table plottedNumbers(const Plot& plot);

/// The same for a paper: a row for each x, and a column for each series.
[[nodiscard]] Table pivotedNumbers(const Plot& plot);

/// A script that holds its own data and redraws the plot. A height of 0 follows the content. Throws InputError for a
/// diagram.
[[nodiscard]] std::string matplotlibScript(const Plot& plot, double widthInches, double heightInches,
                                           std::string_view stamp);

/// Chrome's trace event format, which Perfetto opens: a process for each timeline, and a thread for each track.
[[nodiscard]] std::string chromeTrace(const std::vector<std::pair<std::string, const Timeline*>>& timelines);

/// What a span is of, as in "request 12"; empty if it is of nothing.
[[nodiscard]] std::string itemName(const Timeline& timeline, const Span& span);

} // namespace accelscope
