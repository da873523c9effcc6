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

struct PlotInput;

namespace plot {

/// Marks the items of `own` that are not in the longest subsequence that it shares with `other`.
[[nodiscard]] std::vector<bool> outsideCommonOrder(const std::vector<std::string>& own,
                                                   const std::vector<std::string>& other);

/// Study files may ask for a schedule as the diagram `loops`, and stored runs may hold it as that tree. So both kinds
/// draw whichever form the runs have, and set the plot's kind to it.
void buildScheduleOrDiagram(const PlotInput& input, Plot& plot);

} // namespace plot
} // namespace accelscope
