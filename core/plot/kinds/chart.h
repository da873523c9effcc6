#pragma once

#include "core/plot/plot.h"

namespace accelscope {

constexpr double barGroupWidth = 0.82; ///< as a share of the distance between categories

struct Series {
    std::string label;
    Style style;
    Shape shape = Shape::Line;
    std::vector<PlotPoint> points;
    std::vector<std::string> pointLabels; ///< empty, or one for each point
    int slot = 0;                         ///< a bar's place among the `slotCount` of its group
    int slotCount = 1;
};

struct Guide {
    bool isVertical = false;
    double value = 0;
    std::string label;
};

/// This is a panel of lines, bars or points. A heat map has a series for each row, whose points hold the column as `x`,
/// and as `y` the value on Plot::colour.
struct Chart {
    std::vector<Series> series;
    std::vector<Guide> guides;
};

} // namespace accelscope
