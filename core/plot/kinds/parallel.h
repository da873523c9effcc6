#pragma once

#include "core/plot/plot.h"

namespace accelscope {

/// One run, or several that agree on every axis, as a design's runs do.
struct ParallelLine {
    std::vector<double> values; ///< on each axis: a number, a category's index, or noNumber
    std::vector<std::size_t> runs;
    Style style;
    bool isFaint = false;
    bool isLeading = false; ///< it is drawn bold, above the others
};

/// Parallel coordinates: an upright axis for each field, and a line across them for each run.
struct ParallelPanel {
    std::vector<PlotAxis> axes;
    std::vector<ParallelLine> lines; ///< the leading ones last
};

/// A value on an axis in words, with its unit.
[[nodiscard]] std::string parallelValueText(const PlotAxis& axis, double value, int digits = 4);

} // namespace accelscope
