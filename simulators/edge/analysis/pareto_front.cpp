#include "simulators/edge/analysis/pareto_front.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <tuple>

namespace accelscope::edge {

std::vector<bool> paretoFront(const std::vector<TradeOff>& points)
{
    const auto costs = [&](std::size_t index) {
        const TradeOff& point = points[index];
        return std::tuple(point.latencyMs, point.energyMj.value_or(std::numeric_limits<double>::infinity()),
                          -point.top1);
    };
    std::vector<std::size_t> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, costs);

    // Only an earlier point can beat a later one. `stairs` has the best accuracy so far at each energy, and rises.
    std::vector<bool> isOnFront(points.size());
    std::map<double, double> stairs;
    for (std::size_t at = 0; at < order.size(); ++at) {
        const std::size_t index = order[at];
        if (at > 0 && costs(order[at - 1]) == costs(index)) {
            isOnFront[index] = isOnFront[order[at - 1]];
            continue;
        }
        const double energyMj = std::get<1>(costs(index));
        const double top1 = points[index].top1;
        auto above = stairs.upper_bound(energyMj);
        if (above != stairs.begin() && std::prev(above)->second >= top1) {
            continue;
        }
        while (above != stairs.end() && above->second <= top1) {
            above = stairs.erase(above);
        }
        stairs[energyMj] = top1;
        isOnFront[index] = true;
    }
    return isOnFront;
}

} // namespace accelscope::edge
