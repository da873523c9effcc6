#include "core/model/schedule_details.h"

#include <algorithm>
#include <cmath>

namespace accelscope {
namespace {

constexpr double largestNestCount = 0x1p60;

template <typename Items>
bool indexes(int index, const Items& items)
{
    return index >= 0 && index < std::ssize(items);
}

bool isSoundEffect(const NestEffect& effect, const LoopNest& nest)
{
    const auto isPhrase = [&](int index) { return indexes(index, nest.phrases); };
    return (effect.caveat < 0 || isPhrase(effect.caveat)) && std::ranges::all_of(effect.value, isPhrase);
}

bool isSoundLevel(const NestLevel& level, const LoopNest& nest)
{
    const auto isSoundMove = [&](const LoopMove& move) {
        return indexes(move.level, nest.levels) && move.place >= 0 && isSoundEffect(move.effect, nest);
    };
    const auto isSoundLoop = [&](const NestLoop& loop) {
        return indexes(loop.dimension, nest.dimensions) && loop.count > 0 &&
               std::ranges::all_of(loop.moves, isSoundMove);
    };
    constexpr std::int64_t longestSide = std::int64_t{1} << 30;
    return level.tiles.size() == nest.tensors.size() && std::min(level.columns, level.rows) > 0 &&
           std::max(level.columns, level.rows) <= longestSide && std::ranges::all_of(level.loops, isSoundLoop) &&
           std::ranges::all_of(level.tiles, [&](const TileUse& tile) { return isSoundEffect(tile.toggle, nest); });
}

bool isSoundAxis(const TensorAxis& axis, const LoopNest& nest)
{
    double length = 1;
    for (const AxisTerm& term : axis.terms) {
        if (!indexes(term.dimension, nest.dimensions) || term.pitch < 1) {
            return false;
        }
        length += static_cast<double>(nest.dimensions[static_cast<std::size_t>(term.dimension)].size) *
                  static_cast<double>(term.pitch);
    }
    return length <= largestNestCount;
}

/// The loops must cover each dimension.
bool hasSoundCounts(const LoopNest& nest)
{
    std::vector<double> covered(nest.dimensions.size(), 1);
    double all = 1;
    for (const NestLevel& level : nest.levels) {
        for (const NestLoop& loop : level.loops) {
            covered[static_cast<std::size_t>(loop.dimension)] *= static_cast<double>(loop.count);
            all *= static_cast<double>(loop.count);
        }
    }
    return all <= largestNestCount &&
           std::ranges::equal(nest.dimensions, covered, [](const NestDimension& dimension, double count) {
               return dimension.size > 0 && static_cast<double>(dimension.size) <= count;
           });
}

bool isSoundNest(const LoopNest& nest)
{
    const auto isSoundTensor = [&](const NestTensor& tensor) {
        return std::ranges::all_of(tensor.axes, [&](const TensorAxis& axis) { return isSoundAxis(axis, nest); });
    };
    return !nest.levels.empty() && !nest.tensors.empty() && nest.cycles > 0 && nest.limit < std::ssize(nest.levels) &&
           std::ranges::all_of(
               nest.levels, [&](const NestLevel& level) { return isSoundLevel(level, nest); }) &&
           hasSoundCounts(nest) && std::ranges::all_of(nest.tensors, isSoundTensor);
}

} // namespace

bool ScheduleDetails::isSound() const
{
    return cycleNs > 0 && std::isfinite(cycleNs * largestNestCount * largestNestCount) &&
           std::ranges::all_of(nests, isSoundNest) && std::ranges::all_of(layers, [&](const NestTurn& turn) {
               return indexes(turn.nest, nests) && turn.passes > 0;
           });
}

} // namespace accelscope
