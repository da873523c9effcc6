#pragma once

#include "core/model/details.h"
#include "core/plot/network/outline.h"
#include "core/plot/plot.h"

#include <map>

namespace accelscope {

/// One run's layers: all of them in a strip, and their outline beneath it.
struct NetworkPanel {
    std::shared_ptr<const NetworkGraph> graph;
    Colouring colouring = Colouring::Time;
    std::vector<double> amounts; ///< of each node: its energy under that colouring, and otherwise its time
    NetworkOutline outline;      ///< without rows, the strip stands alone
    std::map<std::string, Style> limitStyles;
    int selected = -1; ///< a node

    // Panels of one network share these scales.
    double longestTotal = 0;
    double largestRow = 0;
    double largestNode = 0;

    [[nodiscard]] const char* unit() const { return colouring == Colouring::Energy ? "pJ" : "ns"; }
    [[nodiscard]] double total() const;
    [[nodiscard]] double amountOf(const std::vector<int>& nodes) const;
    /// Gives the node with the greatest amount, among those of the limit that has the most. There must be a node.
    [[nodiscard]] int leaderOf(const std::vector<int>& nodes) const;
    /// Null if the node is in no group.
    [[nodiscard]] const NetworkGroup* groupOf(int node) const;
    /// Gives the first and last row of each group. Groups that share a row count as one.
    [[nodiscard]] std::vector<std::pair<int, int>> groupedRows() const;
    /// Gives the change that marks the layers from one row to another as a group, in place of the marked groups that
    /// they touch: in each repeat, if both rows are of one block. If they are a marked group already, or one layer of
    /// it, the change takes that mark away. It has no assignment if nothing would change.
    [[nodiscard]] DiagramEdit marking(const OutlineRow& one, const OutlineRow& other) const;
};

} // namespace accelscope
