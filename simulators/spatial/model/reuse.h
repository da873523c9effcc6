#pragma once

#include "simulators/spatial/model/problem.h"

#include <span>

// Reuse in time and in space, as Timeloop counts it. docs/simulators/spatial.md states the rules.
namespace accelscope::spatial {

/// A temporal loop of factor 2 or more.
struct Loop {
    Dimension dimension = R;
    std::int64_t factor = 1;
    std::int64_t step = 1;   ///< the product of the same dimension's factors inside it
    std::int64_t passes = 1; ///< the product of all temporal factors outside it

    [[nodiscard]] std::int64_t advances() const { return (factor - 1) * passes; }
    [[nodiscard]] std::int64_t iterations() const { return factor * passes; }
};

/// The loops above a buffer, innermost first.
using Loops = std::span<const Loop>;

struct Arrivals {
    std::int64_t words = 0;
    bool hasFalseReuse = false; ///< some advance is charged for fewer words than it really brings
};

[[nodiscard]] Arrivals inputArrivals(const Problem& problem, const Extents& tile, std::int64_t tileWords, Loops loops);

/// Counts the words brought into one buffer over the whole layer.
[[nodiscard]] inline Arrivals arrivals(const Problem& problem, Tensor tensor, const Extents& tile,
                                       std::int64_t tileWords, Loops loops)
{
    if (tensor == Inputs) {
        return inputArrivals(problem, tile, tileWords, loops);
    }
    // Tiles of weights or outputs never overlap, so only an innermost run of unused loops is free.
    for (const Loop& loop : loops) {
        if (uses(tensor, loop.dimension)) {
            return {.words = tileWords * loop.iterations()};
        }
    }
    return {.words = tileWords};
}

/// Counts the different values that i a + j b takes, for i below `countA` and j below `countB`.
[[nodiscard]] std::int64_t distinctSums(std::int64_t countA, std::int64_t a, std::int64_t countB, std::int64_t b);

/// Counts the different tiles that the children of one level ask for. Children with the same tile share an access.
[[nodiscard]] inline std::int64_t distinctTiles(const Problem& problem, Tensor tensor, const Extents& childTile,
                                                const Extents& spatial)
{
    if (tensor != Inputs) {
        return problem.tileWords(tensor, spatial);
    }
    std::int64_t count = spatial[C] * spatial[N] * spatial[G];
    for (const Dimension filter : {R, S}) {
        const Dimension output = windowPartner(filter);
        count *= spatial[filter] == 1 || spatial[output] == 1
                     ? spatial[filter] * spatial[output]
                     : distinctSums(spatial[filter], childTile[filter] * problem.pitch[filter], spatial[output],
                                    childTile[output] * problem.pitch[output]);
    }
    return count;
}

} // namespace accelscope::spatial
