#pragma once

#include "simulators/spatial/schedulers/exact/exact.h"
#include "simulators/spatial/schedulers/exact/outer_lower_bound.h"

#include <span>

namespace accelscope::spatial {

/// Holds the Pareto front of inner partials for each tile.
class InnerTable {
public:
    struct Entry {
        TileLattice::Index index = 0;
        std::uint64_t bits = 0;
    };

    InnerTable() = default;
    explicit InnerTable(TileLattice::Index tiles) : m_frontOfTile(tiles) {}

    [[nodiscard]] std::span<const InnerPartial> at(TileLattice::Index tile) const
    {
        return m_fronts[m_frontOfTile[tile]];
    }
    /// The tiles that have a front, in ascending order. Pruning leaves few.
    [[nodiscard]] const std::vector<Entry>& tiles() const { return m_tiles; }
    [[nodiscard]] std::size_t size() const { return m_count; }
    /// Tiles come in ascending order.
    void set(Entry tile, const std::vector<InnerPartial>& front);

private:
    std::vector<std::uint32_t> m_frontOfTile;
    std::vector<std::span<const InnerPartial>> m_fronts{{}}; ///< the first is empty
    std::vector<Entry> m_tiles;
    std::vector<std::vector<InnerPartial>> m_blocks; ///< they never grow past their first capacity
    std::size_t m_count = 0;
};

/// The tables are filled by dynamic programming over the lattice of tiles, from the MAC units outwards. For each cut of
/// each schedule that the threshold admits, they hold an inner partial that costs no more than the schedule's own.
class InnerTables {
public:
    InnerTables(StepBudget& budget, const TileLattice& lattice);

    /// Fills the tables anew. It returns false if the search ended first, or they would take too much memory.
    /// They also leave out what is bound to cost more than `ceiling`.
    [[nodiscard]] bool build(const PruneThreshold& threshold, double ceiling);
    /// Returns whether some partial got through every table.
    [[nodiscard]] bool reachesTop() const;
    /// Gives the bounds of what only the ceiling kept out.
    [[nodiscard]] std::vector<double> takeLeftOut() { return std::move(m_leftOut); }
    /// Counts the partials in the tables.
    [[nodiscard]] std::size_t size() const { return m_stored; }

    /// This cut lies inside every loop.
    [[nodiscard]] const InnerTable& arithmetic() const { return m_arithmetic; }
    /// This cut lies just outside the spatial loops of a level that has a fan-out.
    [[nodiscard]] const InnerTable& afterSpatial(std::size_t level) const { return m_afterSpatial[level]; }
    /// This cut lies just outside the temporal loops of a level below the outermost, and leaves out its buffer.
    [[nodiscard]] const InnerTable& afterTemporal(std::size_t level) const { return m_afterTemporal[level]; }
    [[nodiscard]] const std::vector<Unrolling>& unrollings(std::size_t level) const { return m_unrollings[level]; }

private:
    /// A tile, and its Pareto front so far.
    struct TileFront {
        TileLattice::Tile tile;
        OuterLowerBound::TileLimits limits;
        std::vector<InnerPartial> front;
    };

    class TileFronts;

    /// An inner partial that some unrolling might still bring under the threshold.
    struct Candidate {
        const InnerPartial* partial = nullptr;
        double leastEnergyPj = 0;
    };

    /// A factor by which a temporal loop can grow a tile.
    struct LoopFactor {
        Dimension dimension = R;
        TileLattice::Divisor factor;
        std::uint8_t position = 0; ///< in the level's fixed order
        bool isFixed = false;
    };

    [[nodiscard]] InnerTable addSpatialLoops(const InnerTable& children, std::size_t level);
    [[nodiscard]] InnerTable addTemporalLoops(const InnerTable& inner, std::size_t level);
    [[nodiscard]] InnerTable addBuffer(const InnerTable& inner, std::size_t level);

    void addUnrolling(const std::vector<Candidate>& candidates, const Extents& child, const Unrolling& unrolling,
                      const OuterLowerBound& outerBound, TileFront& target);
    [[nodiscard]] std::vector<LoopFactor> loopFactorsOf(std::size_t level) const;
    void grow(std::span<const InnerPartial> smaller, const LoopFactor& step, const OuterLowerBound& outerBound,
              TileFront& target);
    void addKept(InnerPartial partial, std::size_t level, Mask kept, const OuterLowerBound& outerBound,
                 TileFront& target);
    void offer(InnerPartial& partial, const OuterLowerBound& outerBound, TileFront& target);
    void simplifyInputReuse(InnerPartial& partial, const TileLattice::Tile& tile) const;
    [[nodiscard]] bool admits(Performance bound);
    /// Every better schedule passes through the table just finished, so its least bound holds for all.
    void raiseBound();
    /// Charges the budget for visiting a tile, and returns false once the steps or the memory have run out.
    [[nodiscard]] bool proceed(std::size_t pending);

    StepBudget& m_budget;
    const SearchSpace& m_space;
    const TileLattice& m_lattice;
    std::vector<OuterLowerBound> m_belowSpatial; ///< by level, for the cut just inside its spatial loops
    std::vector<OuterLowerBound> m_aboveSpatial; ///< by level, for the cuts among its temporal loops
    const PruneThreshold* m_threshold = nullptr;
    double m_ceiling = 0;
    std::vector<double> m_leftOut;
    InnerTable m_arithmetic;
    std::vector<InnerTable> m_afterSpatial;
    std::vector<InnerTable> m_afterTemporal;
    std::vector<std::vector<Unrolling>> m_unrollings;
    std::array<AccessPrices, tensorCount> m_prices; ///< of a value, in the buffer that is being added
    std::size_t m_stored = 0;
    double m_leastValue = 0; ///< the least bound of the partials offered to the current table
    bool m_isTooLarge = false;
};

} // namespace accelscope::spatial
