#pragma once

#include "simulators/spatial/model/architecture.h"
#include "simulators/spatial/model/cost.h"
#include "simulators/spatial/model/dram_traffic.h"
#include "simulators/spatial/model/links.h"
#include "simulators/spatial/model/uneven/uneven_counter.h"

namespace accelscope::spatial {

/// Costs schedules of one layer on one architecture by Timeloop's rules, in closed form. With links off and no DRAM
/// device, an evaluation allocates nothing, and its time depends only on the numbers of levels and loops. For one
/// thread at a time.
class CostModel {
public:
    /// The problem has passed checkLimits, and the architecture has no structural fault and outlives the model.
    CostModel(const Architecture& architecture, const Problem& problem, bool hasLinks = false);

    /// The schedule has an entry for each level, with factors of 1 or more, and its outermost level keeps every
    /// tensor. The answer holds until the next call. An uneven schedule is costed with links off, and more slowly.
    const Cost& evaluate(const Schedule& schedule);

private:
    struct LevelState {
        std::int64_t capacity = 0;
        FanOut fanOut;
        AccessPrices prices;
        std::int64_t clusters = 1;
        int blockShift = -1; ///< the block size's logarithm, if that is whole
        Extents tile = unitExtents;
        std::int64_t children = 1;
        std::int64_t spreadX = 1;
        std::int64_t outputs = 1;  ///< different ones that an instance ever holds: their first use needs no read
        std::size_t firstLoop = 0; ///< in m_loops, of this level's own
    };

    [[nodiscard]] bool findTiles(const Schedule& schedule);
    [[nodiscard]] bool checkResources(const Schedule& schedule);
    void listLoops(const Schedule& schedule);
    void countWords(const Schedule& schedule, Tensor tensor);
    void countWordsWithLinks(const Schedule& schedule, Tensor tensor);
    void countUnevenWords(const Schedule& schedule);
    [[nodiscard]] std::pair<std::int64_t, std::int64_t> busiestReadsAndWrites(std::size_t level, Mask kept);
    void packValues();
    void addUp(const Schedule& schedule);
    [[nodiscard]] double deviceCycles(const Schedule& schedule);

    [[nodiscard]] const Extents& childTile(std::size_t level) const
    {
        return level == 0 ? unitExtents : m_levels[level - 1].tile;
    }
    /// The loops of this level and all higher ones.
    [[nodiscard]] Loops loopsFrom(std::size_t level) const
    {
        return Loops(m_loops.data(), m_loopCount)
            .subspan(level < m_levels.size() ? m_levels[level].firstLoop : m_loopCount);
    }

    const Architecture& m_architecture;
    Problem m_problem;
    bool m_hasLinks;
    bool m_packsValues = false; ///< then the counts are of values until packValues() turns them into words
    double m_standbyPj;
    std::vector<LevelState> m_levels;
    std::vector<Loop> m_loops;
    std::size_t m_loopCount = 0;
    LinkCounter m_links;
    UnevenCounter m_uneven;
    std::optional<DramTraffic> m_dram;
    Cost m_cost;
};

/// The energy of a tensor's accesses to all instances of a level that are in use, at these prices for a block.
[[nodiscard]] double accessEnergyPj(const Level& level, const LevelCost& cost, Tensor tensor,
                                    const AccessPrices& prices);

/// The leakage and clock in one cycle of a schedule: the whole chip's, and the gated leakage of the buffers in use.
[[nodiscard]] double standbyPjOf(const Architecture& architecture, const Problem& problem, const Schedule& schedule,
                                 const Cost& cost);

} // namespace accelscope::spatial
