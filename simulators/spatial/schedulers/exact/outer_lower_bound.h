#pragma once

#include "simulators/spatial/schedulers/exact/inner_partial.h"
#include "simulators/spatial/search/objective.h"

namespace accelscope::spatial {

/// Bounds the cost of an inner partial from below, by granting it the best that any outer loops could do.
class OuterLowerBound {
public:
    /// These limits on outer loops depend only on the inner partial's tile.
    struct TileLimits {
        DominanceRange range;
        double leastTimeShare = 1;
        std::array<double, tensorCount> leastMulticastShare{};
    };

    /// The buffers from `firstBuffer` up, and the spatial loops from `firstSpatial` up, lie outside the cut.
    OuterLowerBound(const SearchSpace& space, std::size_t firstBuffer, std::size_t firstSpatial);

    /// Returns whether the tile fits every buffer outside the cut.
    [[nodiscard]] bool holds(const Extents& tile) const;
    [[nodiscard]] TileLimits limitsOf(const TileLattice::Tile& tile) const;
    /// No schedule that contains the inner partial costs less than this.
    [[nodiscard]] Performance bound(const InnerPartial& partial, const TileLimits& limits) const;
    [[nodiscard]] double leastCycles() const { return m_simpleBound.cycles; }

private:
    /// A tensor's parent is the first level outside the cut that must keep it.
    struct Parent {
        std::size_t level = 0;
        bool isNext = true; ///< no level before it may keep the tensor
        double readPj = 0;  ///< the least energy of a value among the levels that may keep it
        double updatePj = 0;
        double words = 1;      ///< that a value takes in it
        double children = 1;   ///< the instances at the cut, under one of its instances
        double compulsory = 0; ///< the tensor's compulsory values
        double reads = 0;      ///< the compulsory traffic of all its tensors
        double writes = 0;
    };

    const SearchSpace& m_space;
    std::size_t m_firstBuffer;
    std::vector<std::int64_t> m_parallelisms;
    std::array<Parent, tensorCount> m_parents;
    Performance m_simpleBound;
};

} // namespace accelscope::spatial
