#pragma once

#include "core/base/statistics.h"

namespace accelscope::search {

/// The values of the objectives that are below a reference point, and that no point of a front matches or beats. It is
/// cut into boxes, so that the volume that a new point would take from it is a sum of products (Yang, Emmerich, Deutz
/// and Bäck, Journal of Global Optimization, 2019).
class OpenRegion {
public:
    /// Only the first `count` objectives matter.
    OpenRegion(std::span<const Objectives> points, const Objectives& reference, std::size_t count);

    /// The hypervolume that a point is expected to add, if its objectives are independent and follow Student's t with
    /// four degrees of freedom, whose heavy tails allow for a model that is too sure. Each scale must be above 0.
    [[nodiscard]] double expectedGain(const Objectives& mean, const Objectives& scale) const;

private:
    using Corner = std::array<std::size_t, 3>; ///< for each objective, one of m_levels, or m_levels.size() for no bound
    struct Box {
        Corner low;
        Corner high;
    };

    void cutIntoBoxes();

    std::size_t m_count;
    std::vector<Objectives> m_levels; ///< the front in rising order of its third objective, and then the reference
    std::vector<Box> m_boxes;
};

} // namespace accelscope::search
