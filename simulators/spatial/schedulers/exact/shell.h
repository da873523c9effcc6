#pragma once

#include "simulators/spatial/schedulers/exact/core.h"
#include "simulators/spatial/search/objective.h"

#include <span>

namespace accelscope::spatial {

/// The outer part of a schedule, down to a cut through its loops, with its exact cost so far. Its methods move the cut
/// inwards. `tile` is always the tile that is left below the new cut.
class Shell {
public:
    /// The outermost level, which keeps everything, before its loops.
    explicit Shell(const SearchSpace& space);

    /// The loops go into `store`, which is shared with the shells outside this one, and has room for every level's.
    void addLoops(const Extents& factors, const LoopOrder& order, const Extents& tile, std::span<Loop> store);
    void addSpread(const Spread& spread, const Extents& tile);
    /// Enters a level. False if that gains from false reuse.
    [[nodiscard]] bool keep(std::size_t level, Mask kept, const Extents& tile);

    /// On any schedule that joins this shell to an inner part no better than the core.
    [[nodiscard]] Performance boundWith(const Core& core) const;

private:
    /// The innermost level so far that keeps a tensor. It waits to learn what it must serve.
    struct Keeper {
        const Level* level = nullptr;
        double instances = 1;
        double tiles = 1;     ///< different ones at the cut, under one instance
        double firstUses = 0; ///< of outputs, in one instance
        double reads = 0;     ///< so far, of all the level's tensors, in one instance
        double writes = 0;
    };
    using Keepers = std::array<Keeper, tensorCount>;

    /// Charges the tensor's keeper for so many words to each instance at the cut.
    static void serve(Keepers& keepers, Tensor tensor, double words, Performance& total);

    const SearchSpace* m_space;
    Performance m_cost;
    Keepers m_keepers;
    Loops m_loops;
    double m_instanceShare = 1; ///< one over the instances at the cut
    std::int64_t m_instances = 1;
    std::int64_t m_reduction = 1;
    double m_weightShare = 1; ///< of open traffic that the loops leave
    double m_outputShare = 1;
};

} // namespace accelscope::spatial
