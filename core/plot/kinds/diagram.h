#pragma once

#include "core/model/details.h"
#include "core/plot/plot.h"

namespace accelscope {

constexpr Style differenceStyle{.hue = 1, .grey = 236};

struct DiagramPanel {
    std::shared_ptr<const Diagram> diagram;
    std::vector<Style> categoryStyles;
    std::vector<bool> differs;     ///< for each node, against the first panel's
    std::vector<std::size_t> rows; ///< for each node; rows are skipped so that the levels of all panels line up
};

/// Says whether a node heads a part of its tree: at the top, or where the category changes.
[[nodiscard]] bool isHeading(const std::vector<TreeNode>& nodes, std::size_t at);

} // namespace accelscope
