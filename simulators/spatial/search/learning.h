#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_spec.h"

#include <array>
#include <functional>
#include <span>

// What the schedulers that learn within bounds have in common.
namespace accelscope {
class Table;
} // namespace accelscope

namespace accelscope::spatial {

enum class Bounds {
    None,  ///< any factor of what is left, so most episodes are invalid
    Upper, ///< only what fits the fan-outs and the buffers
    Both,  ///< and nothing that wastes the machine, by the scheduler's own rules
};
constexpr std::array allBounds{Bounds::None, Bounds::Upper, Bounds::Both};
/// A number for each of allBounds.
using ByBounds = std::array<double, allBounds.size()>;

[[nodiscard]] Parameter boundsParameter();
/// `bounds`, `learning` and `warm_start`.
[[nodiscard]] std::vector<Parameter> learningParameters(bool startsWarm);
[[nodiscard]] Bounds boundsOf(const RunSpec& spec);
[[nodiscard]] bool hasWarmStart(const RunSpec& spec);

/// Lays the weights end to end, and returns the index of the one in which `draw` falls. The last takes what is left.
[[nodiscard]] std::size_t drawnIndex(std::span<const double> weights, double draw);

/// Estimates the common logarithm of the number of episodes under each of the bounds. `sample` plays a random episode
/// under one of them, and returns the chance that each would have played it. Each space lies within the one before,
/// and the estimates keep that order.
[[nodiscard]] ByBounds estimateLogCounts(const std::function<ByBounds(Bounds)>& sample);
/// Adds a layer's rows to the table `space`.
void addLogCounts(const ByBounds& logCounts, const std::string& layer, Table& sizes);

} // namespace accelscope::spatial
