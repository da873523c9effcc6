#pragma once

#include "core/model/network_graph.h"

// A network in few enough rows to read: one under another, with lanes for its branches.
namespace accelscope {

struct OutlineRow {
    std::string label;
    std::vector<int> nodes; ///< in rising order; none in the first row, which is the network's input
    int block = -1;         ///< rows of one repeated block share this
    int repeats = 1;
    bool isSummary = false; ///< it joins neighbours that are not alike
    int lane = 0;           ///< the longest path is in lane 0
};

struct OutlineEdge {
    int from = 0;
    int to = 0;
    int lane = 0; ///< in which it passes the rows between

    friend auto operator<=>(const OutlineEdge&, const OutlineEdge&) = default;
};

struct NetworkOutline {
    std::vector<OutlineRow> rows;
    std::vector<OutlineEdge> edges;
    int lanes = 1;
};

/// Folds blocks that repeat. If more than `mostRows` are left, it joins the neighbours that have the least `amounts`,
/// of which there is one for each node. Rows and repeats keep to the borders of `groups`, which may come from several
/// runs, as far as they can.
[[nodiscard]] NetworkOutline outlineOf(const NetworkGraph& graph, const std::vector<double>& amounts,
                                       std::size_t mostRows, const std::vector<NetworkGroup>& groups = {});

} // namespace accelscope
