#pragma once

#include "simulators/spatial/model/schedule.h"

namespace accelscope::testing {

/// What really happens in one instance of a level, which holds the bounding box of its tile and nothing older.
struct Walked {
    std::int64_t tile = 0;
    std::int64_t reads = 0;
    std::int64_t fills = 0;
    std::int64_t updates = 0;

    bool keepsWordsAcrossAnOuterLoop = false; ///< Timeloop may lose this reuse
    bool childrenShareAHalo = false;          ///< Timeloop does not share it
};

/// Steps through every iteration of the loops, and tracks sets of elements. It shares no formula with the cost model.
/// The level must keep the tensor.
[[nodiscard]] Walked walk(const spatial::Problem& problem, const spatial::Schedule& schedule, std::size_t level,
                          spatial::Tensor tensor);

} // namespace accelscope::testing
