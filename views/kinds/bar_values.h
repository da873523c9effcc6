#pragma once

#include "core/plot/kinds/chart.h"
#include "views/plot/axis.h"

namespace accelscope {

/// The number at the end of a bar, or of a stack.
struct BarValue {
    const Series* series = nullptr;
    const PlotPoint* point = nullptr; ///< of a stack, its last part
    QString text;
};

/// All the values of one quantity have the same decimals, in every panel. Empty unless the figure asks for values.
[[nodiscard]] std::vector<BarValue> barValues(const Plot& plot, const Panel& panel);
/// Gives the width of the widest in any panel, with the room that keeps neighbours apart.
[[nodiscard]] double widestValue(const Plot& plot, const Theme& theme);

[[nodiscard]] int barsPerCategory(const Plot& plot);
[[nodiscard]] QRectF barRect(const Frame& frame, const Series& series, const PlotPoint& point);

} // namespace accelscope
