#pragma once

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
};

} // namespace accelscope
