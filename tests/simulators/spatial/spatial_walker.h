#pragma once

#include "simulators/spatial/model/schedule.h"

namespace accelscope::testing {

/// What really happens in one instance of a level, which holds the bounding box of its tile and nothing older.
struct Walked {
    std::int64_t tile = 0;
    std::int64_t reads = 0;
    std::int64_t fills = 0;
    std::int64_t updates = 0;

    std::int64_t instances = 0; ///< that ever work

    bool keepsWordsAcrossAnOuterLoop = false; ///< Timeloop may lose this reuse
    bool childrenShareAHalo = false;          ///< Timeloop does not share it
};

/// Steps through every iteration of the loops, and tracks sets of elements. It shares no formula with the cost model.
/// Iterations past the end of a dimension do not run. The level must keep the tensor, and the instance is its first.
[[nodiscard]] Walked walk(const spatial::Problem& problem, const spatial::Schedule& schedule, std::size_t level,
                          spatial::Tensor tensor);

/// The same, summed over all instances of the level. The tile is the largest.
[[nodiscard]] Walked walkAllInstances(const spatial::Problem& problem, const spatial::Schedule& schedule,
                                      std::size_t level, spatial::Tensor tensor);

/// Counts the iterations in time in which any MAC unit works.
[[nodiscard]] std::int64_t walkSteps(const spatial::Problem& problem, const spatial::Schedule& schedule);

/// The first and the last element of a tile. The axes are R S C K G for weights, W H C N G for inputs, and P Q N K G
/// for outputs.
using TileCorners = std::pair<std::array<std::int64_t, 5>, std::array<std::int64_t, 5>>;

/// Gives what an instance of a level touches, for each iteration in time of the whole nest. It is the first instance,
/// or else the one that has the last iteration of each spatial loop.
[[nodiscard]] std::vector<TileCorners> walkTiles(const spatial::Problem& problem, const spatial::Schedule& schedule,
                                                 std::size_t level, spatial::Tensor tensor, bool isLastInstance);

} // namespace accelscope::testing
