#pragma once

#include "simulators/spatial/schedulers/exact/core.h"
#include "simulators/spatial/search/objective.h"

namespace accelscope::spatial {

/// The best that the levels above a cut could do for a core, before any of their loops is known.
class Outlook {
public:
    /// What depends on the core's tile.
    struct View {
        Leeway leeway;
        double leastTimeShare = 1;
        std::array<double, tensorCount> leastMulticastShare{};
    };

    /// The levels from `firstKeeper` up have yet to keep their tensors, and those from `firstSpread` up to spread work.
    Outlook(const SearchSpace& space, std::size_t firstKeeper, std::size_t firstSpread);

    /// Whether the tile fits every level that is still to come.
    [[nodiscard]] bool holds(const Extents& tile) const;
    [[nodiscard]] View view(const Lattice::Tile& tile) const;
    /// On any schedule that contains the core.
    [[nodiscard]] Performance bound(const Core& core, const View& view) const;
    [[nodiscard]] double leastCycles() const { return m_floor.cycles; }

private:
    /// The next level that must keep a tensor.
    struct Keeper {
        std::size_t level = 0;
        bool isNext = true;    ///< no level before it may keep the tensor
        double wordPj = 0;     ///< the least of those that may
        double children = 1;   ///< at the cut, under one of its instances
        double compulsory = 0; ///< words
        double reads = 0;      ///< compulsory, of all its tensors
        double writes = 0;
    };

    const SearchSpace& m_space;
    std::size_t m_firstKeeper;
    std::vector<std::int64_t> m_spreads;
    std::array<Keeper, tensorCount> m_keepers;
    Performance m_floor;
};

} // namespace accelscope::spatial
