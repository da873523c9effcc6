#pragma once

#include "simulators/spatial/search/objective.h"
#include "simulators/spatial/search/search_space.h"

namespace accelscope::spatial {

/// Counts the distinct words of a tensor that the layer touches.
[[nodiscard]] std::int64_t compulsoryWords(const Problem& problem, Tensor tensor);

struct Traffic {
    double reads = 0;
    double writes = 0;
};

/// Sums the traffic over all instances of a level, for the tensors that it must keep.
[[nodiscard]] Traffic compulsoryTraffic(const SearchSpace& space, std::size_t level);

/// Lists every degree of parallelism that the levels from `firstLevel` up might reach together, in ascending order.
/// It may list numbers that no schedule reaches, but misses none.
[[nodiscard]] std::vector<std::int64_t> possibleParallelisms(const SearchSpace& space, std::size_t firstLevel);

/// No buildable schedule does better with links off: every MAC unit that exact factors can occupy is busy, and every
/// word passes once through each level that must keep it. The energy leaves out the levels below `firstLevel`.
[[nodiscard]] Performance simpleBound(const SearchSpace& space, std::size_t firstLevel = 0);

} // namespace accelscope::spatial
