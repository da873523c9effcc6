#pragma once

#include "simulators/spatial/search/objective.h"
#include "simulators/spatial/search/search_space.h"

namespace accelscope::spatial {

/// Counts the distinct values of a tensor that the layer touches.
[[nodiscard]] std::int64_t compulsoryWords(const Problem& problem, Tensor tensor);

struct Traffic {
    double reads = 0;
    double writes = 0;
};

/// Sums the words over all instances of a level, for the tensors that it must keep.
[[nodiscard]] Traffic compulsoryTraffic(const SearchSpace& space, std::size_t level);

/// Lists every degree of parallelism that the levels from `firstLevel` up might reach together, in ascending order.
/// It may list numbers that no schedule reaches, but misses none.
[[nodiscard]] std::vector<std::int64_t> possibleParallelisms(const SearchSpace& space, std::size_t firstLevel);

/// No buildable schedule does better with links off: every MAC unit that exact factors can occupy is busy, and every
/// word passes once through each level that must keep it. The energy leaves out leakage, the clock, and the levels
/// below `firstLevel`.
[[nodiscard]] Performance trafficBound(const SearchSpace& space, std::size_t firstLevel);

/// The least energy that leakage and the clock add to a schedule of so many cycles.
class StandbyBound {
public:
    explicit StandbyBound(const SearchSpace& space);

    [[nodiscard]] bool growsWithCycles() const { return m_cyclePj > 0; }
    [[nodiscard]] double at(double cycles) const { return m_fixedPj + m_cyclePj * cycles; }

private:
    double m_cyclePj;
    double m_fixedPj = 0;
};

/// Both bounds together, for the whole chip. Of these functions, it alone holds for a layer with sparsity.
[[nodiscard]] Performance simpleBound(const SearchSpace& space);

/// As simpleBound, for uneven schedules too: they might occupy every unit along the sides that the constraints leave
/// open.
[[nodiscard]] Performance unevenBound(const SearchSpace& space);

} // namespace accelscope::spatial
