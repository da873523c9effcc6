#pragma once

#include "simulators/spatial/schedulers/exact/inner_partial.h"
#include "simulators/spatial/search/lower_bound.h"

namespace accelscope::spatial {

/// Bounds the cost of an inner partial from below, by granting it the best that any outer loops could do.
class OuterLowerBound {
public:
    /// These limits on outer loops depend only on the inner partial's tile.
    struct TileLimits {
        DominanceRange range;
        double leastTimeShare = 1;
        std::array<double, tensorCount> leastMulticastShare{};
        double freeOutputs = 0; ///< the most reads that first uses can spare
        double gapValues = 0;   ///< inputs that a stride skips, but that the tile's bounding box takes in
    };

    /// The buffers from `firstBuffer` up, and the spatial loops from `firstSpatial` up, lie outside the cut.
    OuterLowerBound(const SearchSpace& space, std::size_t firstBuffer, std::size_t firstSpatial);

    /// Returns whether the tile fits every buffer outside the cut.
    [[nodiscard]] bool holds(const Extents& tile) const;
    /// The most instances over which the loops outside a tile can spread it.
    [[nodiscard]] std::int64_t mostParallelism(const TileLattice::Tile& tile) const;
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
        double children = 1;   ///< the instances at the cut, under one of its instances
        double compulsory = 0; ///< the tensor's compulsory values
    };

    /// A level outside the cut whose bandwidth can set the pace. It counts words over all its instances.
    struct Port {
        Traffic compulsory;
        std::array<double, tensorCount> wordsInValue{}; ///< 0 unless it is sure to serve the tensor at the cut
        double wordsInGap = 0;
        double cyclesPerRead = 0;
        double cyclesPerWrite = 0;
        double cyclesPerAccess = 0;
    };

    /// What a tensor costs beyond the committed energy and the compulsory traffic.
    struct Excess {
        double energyPj = 0;
        double reads = 0;
        double writes = 0;
    };

    [[nodiscard]] Excess excessOf(Tensor tensor, const InnerPartial& partial, const TileLimits& limits,
                                  bool isStationary) const;
    void addParent(Tensor tensor, std::size_t firstSpatial);
    void addPort(std::size_t level);

    const SearchSpace& m_space;
    std::size_t m_firstBuffer;
    std::vector<std::int64_t> m_parallelisms;
    std::array<Parent, tensorCount> m_parents;
    std::vector<Port> m_ports;
    std::vector<std::size_t> m_limitedLevels; ///< those outside the cut that the whole layer would overfill
    double m_gapPj = 0;                       ///< of carrying a skipped input through the buffers outside the cut
    bool m_maySlide;
    Performance m_simpleBound;
};

} // namespace accelscope::spatial
