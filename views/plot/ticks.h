#pragma once

#include "views/plot/scale.h"
#include "views/plot/theme.h"

namespace accelscope {

struct Ticks {
    std::vector<std::pair<double, QString>> marks;
    int rotation = 0;       ///< of the labels, in degrees
    double depth = 0;       ///< the room that the labels take, away from the axis
    double overhangLow = 0; ///< how far labels reach past each end of the axis
    double overhangHigh = 0;
    QString title; ///< the axis's, with the unit that the labels are in
};

/// Labels never overlap. Categories are wrapped, then turned, then thinned out; `mostDepth` bounds their length.
[[nodiscard]] Ticks chooseTicks(const PlotAxis& axis, const Scale& scale, Qt::Orientation orientation, double length,
                                double mostDepth, const Theme& theme);

/// About three digits, with k, M or G for large numbers.
[[nodiscard]] QString compactNumber(double value);

} // namespace accelscope
