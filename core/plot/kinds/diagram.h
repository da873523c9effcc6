#pragma once

#include "core/model/details.h"
#include "core/plot/plot.h"

namespace accelscope {

struct DiagramPanel {
    std::shared_ptr<const Diagram> diagram;
    std::vector<Style> categoryStyles;
    std::vector<bool> differs; ///< for each node or cell of the diagram, against the first panel's
};

} // namespace accelscope
