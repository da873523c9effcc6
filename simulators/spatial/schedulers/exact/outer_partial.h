#pragma once

#include "simulators/spatial/model/dram_traffic.h"
#include "simulators/spatial/schedulers/exact/inner_partial.h"
#include "simulators/spatial/search/objective.h"

#include <span>

namespace accelscope::spatial {

/// An outer partial schedule is the loops outside a cut through the loop nest, with their exact cost. Its methods move
/// the cut inwards, and their `tile` is the tile that is left inside the new cut.
class OuterPartial {
public:
    /// The cut starts outside every loop, just below the outermost level's storage.
    /// `dram` is null unless the architecture has a device.
    OuterPartial(const SearchSpace& space, DramTraffic* dram);

    /// The loops go into `store`, which is shared with the partials that this one extends, and has room for every
    /// level's.
    void addLoops(const Extents& factors, const LoopOrder& order, const Extents& tile, std::span<Loop> store);
    void addUnrolling(const Unrolling& unrolling, const Extents& tile);
    /// Adds a level's buffer, and returns false if that gains from false reuse.
    [[nodiscard]] bool keep(std::size_t level, Mask kept, const Extents& tile);

    /// Returns a lower bound on the schedules that join this to `partial`, or to an inner partial that it dominates.
    [[nodiscard]] Performance boundWith(const InnerPartial& partial) const;

private:
    /// A tensor's parent is the innermost level so far that keeps it. Its reads are known once its child is.
    struct Parent {
        const Level* level = nullptr;
        double payers = 1;    ///< the instances in use, or their clusters
        double tiles = 1;     ///< different ones at the cut, under one instance
        double firstUses = 0; ///< of outputs, in one instance
        double reads = 0;     ///< so far, of all the level's tensors, in one instance
        double writes = 0;
    };
    using Parents = std::array<Parent, tensorCount>;

    /// Charges the tensor's parent for so many values to each instance at the cut.
    /// `isFetched` says that those instances keep the tensor, so that its runs in DRAM are known.
    void serve(Parents& parents, Tensor tensor, double words, bool isFetched, Performance& total) const;

    const SearchSpace* m_space;
    DramTraffic* m_dram;
    Performance m_cost;
    Parents m_parents;
    Loops m_loops;
    double m_instanceShare = 1; ///< one over the instances at the cut
    std::int64_t m_instances = 1;
    std::int64_t m_reduction = 1;
    double m_weightShare = 1; ///< the share of avoidable demand that these loops leave
    double m_outputShare = 1;
};

} // namespace accelscope::spatial
