#pragma once

#include <optional>
#include <vector>

namespace accelscope::edge {

struct TradeOff {
    double latencyMs = 0;
    double top1 = 0;
    std::optional<double> energyMj; ///< an unknown energy counts as worse than any that is known
};

/// For each point, whether no other is as good in latency, accuracy and energy, and better in one. Takes n log n steps.
[[nodiscard]] std::vector<bool> paretoFront(const std::vector<TradeOff>& points);

} // namespace accelscope::edge
