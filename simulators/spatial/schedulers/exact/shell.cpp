#include "simulators/spatial/schedulers/exact/shell.h"

#include "simulators/spatial/schedulers/exact/goal.h"

namespace accelscope::spatial {
namespace {

/// `error` bounds what rounding has added to `words`.
double blocksOf(double words, const Level& level, double error = 0)
{
    return wholeAtLeast(std::max(0.0, words - error) / static_cast<double>(level.blockSize));
}

} // namespace

Shell::Shell(const SearchSpace& space) : m_space(&space)
{
    const Problem& problem = space.problem();
    m_cost.energyPj = static_cast<double>(problem.macs()) * space.architecture().arithmetic.energyPj;
    m_keepers.fill({.level = &space.architecture().levels.back()});
    m_keepers[Outputs].firstUses = static_cast<double>(problem.tileWords(Outputs, problem.sizes));
}

void Shell::addLoops(const Extents& factors, const LoopOrder& order, const Extents& tile, std::span<Loop> store)
{
    std::size_t count = m_loops.size();
    std::int64_t passes = m_loops.empty() ? 1 : m_loops.front().iterations();
    for (std::size_t position = dimensionCount; position-- > 0;) {
        const Dimension dimension = order[position];
        if (const std::int64_t factor = factors[dimension]; factor > 1) {
            store[store.size() - ++count] = {
                .dimension = dimension, .factor = factor, .step = tile[dimension], .passes = passes};
            passes *= factor;
            m_weightShare = uses(Weights, dimension) ? 1 : m_weightShare / static_cast<double>(factor);
            m_outputShare = uses(Outputs, dimension) ? 1 : m_outputShare / static_cast<double>(factor);
        }
    }
    m_loops = store.last(count);
}

void Shell::addSpread(const Spread& spread, const Extents& tile)
{
    m_instances *= spread.children;
    m_instanceShare = 1 / static_cast<double>(m_instances);
    m_reduction *= unusedVolume(Outputs, spread.factors);
    for (const Tensor tensor : allTensors) {
        m_keepers[tensor].tiles *= static_cast<double>(distinctTiles(m_space->problem(), tensor, tile, spread.factors));
    }
}

void Shell::serve(Keepers& keepers, Tensor tensor, double words, Performance& total)
{
    const Keeper& keeper = keepers[tensor];
    const Level& level = *keeper.level;
    words *= keeper.tiles;
    const double error = words * proofTolerance;
    const double reads = std::max(0.0, words - keeper.firstUses);
    const double writes = tensor == Outputs ? words : 0;
    total.energyPj += keeper.instances * level.energyPj *
                      (blocksOf(reads, level, error) + (tensor == Outputs ? blocksOf(writes, level) : 0));
    if (!level.hasBandwidthLimit()) {
        return;
    }
    for (Keeper& other : keepers) {
        if (other.level == &level) {
            other.reads += reads;
            other.writes += writes;
        }
    }
    total.cycles = std::max(total.cycles, level.transferCycles(keeper.reads, keeper.writes));
}

bool Shell::keep(std::size_t level, Mask kept, const Extents& tile)
{
    const Problem& problem = m_space->problem();
    Keeper keeper{.level = &m_space->architecture().levels[level], .instances = static_cast<double>(m_instances)};
    const std::int64_t outputs = problem.tileWords(Outputs, problem.sizes) / (m_instances / m_reduction);
    for (const Tensor tensor : allTensors) {
        if (contains(kept, tensor)) {
            const Arrivals brought = arrivals(problem, tensor, tile, problem.tileWords(tensor, tile), m_loops);
            if (brought.hasFalseReuse) {
                return false;
            }
            serve(m_keepers, tensor, static_cast<double>(brought.words), m_cost);
            const auto fills = static_cast<double>(brought.words - (tensor == Outputs ? outputs : 0));
            m_cost.energyPj += keeper.instances * keeper.level->energyPj * blocksOf(fills, *keeper.level);
            keeper.writes += fills;
        }
    }
    for (const Tensor tensor : allTensors) {
        if (contains(kept, tensor)) {
            m_keepers[tensor] = keeper;
            m_keepers[tensor].firstUses = tensor == Outputs ? static_cast<double>(outputs) : 0;
        }
    }
    return true;
}

Performance Shell::boundWith(const Core& core) const
{
    const std::array<double, tensorCount> shares{
        m_weightShare, core.window.isClosed() ? 1 : core.window.shareAfter(m_space->problem(), m_loops), m_outputShare};
    Performance total{.cycles = std::max(m_cost.cycles, core.cycles * m_instanceShare),
                      .energyPj = m_cost.energyPj + core.energyPj - core.creditPj * static_cast<double>(m_reduction)};
    Keepers keepers = m_keepers;
    for (const Tensor tensor : allTensors) {
        total.energyPj += core.openEnergyPj[tensor] * shares[tensor];
        serve(keepers, tensor, core.demand[tensor].at(shares[tensor]) * m_instanceShare, total);
    }
    total.cycles = wholeAtLeast(total.cycles);
    return total;
}

} // namespace accelscope::spatial
