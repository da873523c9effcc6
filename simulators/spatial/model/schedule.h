#pragma once

#include "simulators/spatial/model/problem.h"

#include <algorithm>
#include <span>
#include <vector>

namespace accelscope::spatial {

/// Every dimension once, innermost first. Loops of factor 1 have no effect, wherever they stand.
using LoopOrder = std::array<Dimension, dimensionCount>;

/// The loops of one storage level. The spatial ones lie inside the temporal ones, and spread work over its children.
struct LevelSchedule {
    Extents temporal = unitExtents;
    Extents spatial = unitExtents;
    LoopOrder order = allDimensions;
    LoopOrder spatialOrder = allDimensions; ///< it numbers the children, and so matters only to links
    Mask alongY = 0;                        ///< the other spatial loops lie along X
    Mask kept = everyTensor;                ///< the other tensors bypass the level
    /// In the outermost level only: the dimensions whose factors, over all levels, multiply to more than their size, so
    /// that their last tiles are shorter. cutToSize() sets it.
    Mask uneven = 0;

    [[nodiscard]] std::int64_t spatialX() const { return spatialProduct(~alongY); }
    [[nodiscard]] std::int64_t spatialY() const { return spatialProduct(alongY); }
    [[nodiscard]] std::int64_t spatialProduct(Mask dimensions) const
    {
        std::int64_t product = 1;
        for (const Dimension dimension : allDimensions) {
            product *= contains(dimensions, dimension) ? spatial[dimension] : 1;
        }
        return product;
    }

    friend bool operator==(const LevelSchedule&, const LevelSchedule&) = default;
};

/// Innermost level first.
using Schedule = std::vector<LevelSchedule>;

/// Counts the levels up to the nearest one below `level` that keeps the tensor. It is 0 if the MAC units take the
/// tensor straight from `level`.
[[nodiscard]] inline std::size_t levelsUpToChild(const Schedule& schedule, std::size_t level, Tensor tensor)
{
    while (level > 0 && !contains(schedule[level - 1].kept, tensor)) {
        --level;
    }
    return level;
}

/// The order that starts with `innermost`, in which no dimension may repeat, and goes on as `rest` does.
[[nodiscard]] inline LoopOrder orderStartingWith(const std::vector<Dimension>& innermost,
                                                 const LoopOrder& rest = allDimensions)
{
    LoopOrder order{};
    std::size_t count = 0;
    Mask placed = 0;
    for (const Dimension dimension : innermost) {
        order[count++] = dimension;
        placed |= bit(dimension);
    }
    for (const Dimension dimension : rest) {
        if (!contains(placed, dimension)) {
            order[count++] = dimension;
        }
    }
    return order;
}

/// Returns the order's size if the dimension is not in it.
[[nodiscard]] inline std::size_t positionIn(std::span<const Dimension> order, Dimension dimension)
{
    return static_cast<std::size_t>(std::ranges::find(order, dimension) - order.begin());
}

/// Moves the loop at one position to another, and the loops between them up by one.
inline void moveLoop(LoopOrder& order, std::size_t from, std::size_t to)
{
    auto* const first = order.data() + std::min(from, to);
    auto* const last = order.data() + std::max(from, to) + 1;
    std::rotate(first, from < to ? first + 1 : last - 1, last);
}

} // namespace accelscope::spatial
