#include "simulators/spatial/schedulers/exact/outer_partial.h"

#include "simulators/spatial/schedulers/exact/exact.h"

namespace accelscope::spatial {
namespace {

/// `error` bounds what rounding has added to `words`.
double blocksOf(double words, const Level& level, double error = 0)
{
    return wholeAtLeast(std::max(0.0, words - error) / static_cast<double>(level.blockSize));
}

} // namespace

OuterPartial::OuterPartial(const SearchSpace& space, DramTraffic* dram) : m_space(&space), m_dram(dram)
{
    const Problem& problem = space.problem();
    m_cost.energyPj = static_cast<double>(problem.macs()) * space.architecture().arithmetic.energyPj;
    m_parents.fill({.level = &space.architecture().levels.back()});
    m_parents[Outputs].firstUses = static_cast<double>(problem.tileWords(Outputs, problem.sizes));
}

void OuterPartial::addLoops(const Extents& factors, const LoopOrder& order, const Extents& tile, std::span<Loop> store)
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

void OuterPartial::addUnrolling(const Unrolling& unrolling, const Extents& tile)
{
    m_instances *= unrolling.children;
    m_instanceShare = 1 / static_cast<double>(m_instances);
    m_reduction *= unusedVolume(Outputs, unrolling.factors);
    for (const Tensor tensor : allTensors) {
        m_parents[tensor].tiles *=
            static_cast<double>(distinctTiles(m_space->problem(), tensor, tile, unrolling.factors));
    }
}

void OuterPartial::serve(Parents& parents, Tensor tensor, double words, bool isFetched, Performance& total) const
{
    const Parent& parent = parents[tensor];
    const Level& level = *parent.level;
    const double wordsInValue = level.wordsInValue(tensor);
    words *= parent.tiles * wordsInValue;
    const double error = words * proofTolerance;
    const double reads = std::max(0.0, words - parent.firstUses * wordsInValue);
    const double writes = tensor == Outputs ? words : 0;
    const AccessPrices prices = level.prices();
    total.energyPj += parent.payers * (prices.readPj * blocksOf(reads, level, error) +
                                       (tensor == Outputs ? prices.updatePj * blocksOf(writes, level) : 0));
    if (!level.hasBandwidthLimit()) {
        return;
    }
    Slowdown slowdown;
    if (m_dram != nullptr && &level == &m_space->architecture().levels.back()) {
        slowdown = isFetched ? m_dram->slowdown(tensor, m_loops) : m_dram->leastSlowdown(tensor);
    }
    for (Parent& other : parents) {
        if (other.level == &level) {
            other.reads += reads * slowdown.ofReads;
            other.writes += writes * slowdown.ofWrites;
        }
    }
    total.cycles = std::max(total.cycles, level.transferCycles(parent.reads, parent.writes));
}

bool OuterPartial::keep(std::size_t level, Mask kept, const Extents& tile)
{
    const Problem& problem = m_space->problem();
    const Level& hardware = m_space->architecture().levels[level];
    const std::int64_t payers = hardware.clusterSize == 1 ? m_instances : std::min(m_instances, hardware.clusters());
    Parent parent{.level = &hardware, .payers = static_cast<double>(payers)};
    const std::int64_t outputs = problem.tileWords(Outputs, problem.sizes) / (m_instances / m_reduction);
    for (const Tensor tensor : tensorsIn(kept)) {
        const Arrivals brought = arrivals(problem, tensor, tile, problem.tileWords(tensor, tile), m_loops);
        if (brought.hasFalseReuse) {
            return false;
        }
        serve(m_parents, tensor, static_cast<double>(brought.words), true, m_cost);
        const auto fills =
            static_cast<double>(hardware.wordsOf(tensor, brought.words - (tensor == Outputs ? outputs : 0)));
        m_cost.energyPj += parent.payers * hardware.prices().fillPj * blocksOf(fills, hardware);
        parent.writes += fills;
    }
    for (const Tensor tensor : tensorsIn(kept)) {
        m_parents[tensor] = parent;
        m_parents[tensor].firstUses = tensor == Outputs ? static_cast<double>(outputs) : 0;
    }
    return true;
}

Performance OuterPartial::boundWith(const InnerPartial& partial) const
{
    const std::array<double, tensorCount> shares{
        m_weightShare, partial.inputReuse.isClosed() ? 1 : partial.inputReuse.shareAfter(m_space->problem(), m_loops),
        m_outputShare};
    Performance total{.cycles = std::max(m_cost.cycles, partial.cycles * m_instanceShare),
                      .energyPj =
                          m_cost.energyPj + partial.energyPj - partial.creditPj * static_cast<double>(m_reduction)};
    Parents parents = m_parents;
    for (const Tensor tensor : allTensors) {
        total.energyPj += partial.avoidableEnergyPj[tensor] * shares[tensor];
        serve(parents, tensor, partial.demand[tensor].at(shares[tensor]) * m_instanceShare, false, total);
    }
    total.cycles = wholeAtLeast(total.cycles);
    return total;
}

} // namespace accelscope::spatial
