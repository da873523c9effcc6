#pragma once

#include "simulators/spatial/schedulers/exact/effort.h"
#include "simulators/spatial/schedulers/exact/goal.h"
#include "simulators/spatial/schedulers/exact/outlook.h"

#include <span>

namespace accelscope::spatial {

/// For each tile, the cores that end in it and that no other dominates.
class CoreTable {
public:
    CoreTable() = default;
    explicit CoreTable(Lattice::Index tiles) : m_ranges(tiles) {}

    [[nodiscard]] std::span<const Core> at(Lattice::Index tile) const { return m_ranges[tile]; }
    [[nodiscard]] std::size_t coreCount() const { return m_count; }
    /// Once for each tile.
    void set(Lattice::Index tile, const std::vector<Core>& front);

private:
    std::vector<std::span<const Core>> m_ranges;
    std::vector<std::vector<Core>> m_blocks; ///< they never grow past their first capacity
    std::size_t m_count = 0;
};

/// Dynamic programming from the MAC units outwards, over the lattice of tiles. Every schedule that the goal admits has,
/// at each cut, a core in these tables that costs no more than its own inner part.
class CoreTables {
public:
    CoreTables(Effort& effort, const Lattice& lattice, const Goal& goal);

    /// False if the search ended first, or the tables would take too much memory.
    [[nodiscard]] bool build();

    /// The MAC units alone.
    [[nodiscard]] const CoreTable& arithmetic() const { return m_arithmetic; }
    /// Cut just outside the spatial loops of a level that has a fan-out.
    [[nodiscard]] const CoreTable& afterSpread(std::size_t level) const { return m_afterSpread[level]; }
    /// Cut just outside the temporal loops of a level below the outermost, before it keeps anything.
    [[nodiscard]] const CoreTable& afterLoops(std::size_t level) const { return m_afterLoops[level]; }
    [[nodiscard]] const std::vector<Spread>& spreads(std::size_t level) const { return m_spreads[level]; }

private:
    /// A tile whose front is being gathered.
    struct Site {
        Lattice::Tile tile;
        Outlook::View view;
        std::vector<Core> front;
    };

    class Sites;

    /// A core that some spread might still make good enough.
    struct Candidate {
        const Core* core = nullptr;
        double leastEnergyPj = 0;
    };

    /// One way for a temporal loop to grow a tile.
    struct Growth {
        Dimension dimension = R;
        Lattice::Divisor factor;
        std::uint8_t position = 0; ///< in the level's fixed order
        bool isFixed = false;
    };

    [[nodiscard]] CoreTable spread(const CoreTable& children, std::size_t level);
    [[nodiscard]] CoreTable loop(const CoreTable& inner, std::size_t level);
    [[nodiscard]] CoreTable keep(const CoreTable& inner, std::size_t level);

    void addSpread(const std::vector<Candidate>& candidates, const Extents& child, const Spread& spread,
                   const Outlook& outlook, Site& site);
    [[nodiscard]] std::vector<Growth> growthsOf(std::size_t level) const;
    void grow(std::span<const Core> smaller, const Growth& growth, const Outlook& outlook, Site& site);
    void addKept(Core core, std::size_t level, Mask kept, const Outlook& outlook, Site& site);
    void offer(Core& core, const Outlook& outlook, Site& site);
    void settleWindow(Core& core, const Lattice::Tile& tile) const;
    /// Every better schedule passes through the table just finished, so its least bound holds for all.
    void raiseBound();
    /// Counts the work of passing over tiles. False once the build must stop.
    [[nodiscard]] bool proceed(std::size_t pendingCores);

    Effort& m_effort;
    const SearchSpace& m_space;
    const Lattice& m_lattice;
    const Goal& m_goal;
    CoreTable m_arithmetic;
    std::vector<CoreTable> m_afterSpread;
    std::vector<CoreTable> m_afterLoops;
    std::vector<std::vector<Spread>> m_spreads;
    std::size_t m_storedCores = 0;
    double m_leastValue = 0; ///< of the bounds of the cores offered to the table in hand
    bool m_isTooLarge = false;
};

} // namespace accelscope::spatial
