#include "simulators/spatial/sparsity/sparse_model.h"

#include "core/base/checked.h"
#include "simulators/spatial/sparsity/prices.h"

#include <algorithm>

namespace accelscope::spatial {

/// For each tensor that rules look at, the chance that it lets an action through. Matching tiles lie one within
/// another, so the smallest decides.
struct SparseModel::Chances {
    std::array<double, tensorCount> unskipped{1, 1, 1};
    std::array<double, tensorCount> actual{1, 1, 1};

    void add(Saving saving, Tensor tensor, double chance)
    {
        actual[tensor] = std::min(actual[tensor], chance);
        unskipped[tensor] = saving == Saving::Skipping ? std::min(unskipped[tensor], chance) : unskipped[tensor];
    }
    [[nodiscard]] double unskippedShare() const { return unskipped[Weights] * unskipped[Inputs]; }
    [[nodiscard]] double actualShare() const { return actual[Weights] * actual[Inputs]; }

    /// What is left once compression has removed some of the tensor's own zeros.
    [[nodiscard]] Chances among(Tensor tensor, double stored) const
    {
        Chances left = *this;
        left.actual[tensor] = actual[tensor] < stored ? actual[tensor] / stored : 1;
        left.unskipped[tensor] = unskipped[tensor] < stored ? unskipped[tensor] / stored : 1;
        return left;
    }

    [[nodiscard]] Actions split(double expected, bool roundsLeftDown = false) const
    {
        const std::int64_t all = countAbove(expected);
        const auto left = [&](double share) {
            return share == 1 ? all : (roundsLeftDown ? countBelow : countAbove)(static_cast<double>(all) * share);
        };
        const std::int64_t done = left(actualShare());
        const std::int64_t timed = left(unskippedShare());
        return {done, timed - done, all - timed};
    }
};

SparseModel::SparseModel(const Architecture& architecture, const Problem& problem,
                         std::shared_ptr<const Sparsity> sparsity, bool hasLinks)
    : m_architecture(architecture), m_problem(problem), m_sparsity(std::move(sparsity)),
      m_dense(m_sparsity ? m_sparsity->roomier() : architecture, problem, hasLinks)
{
    for (const Tensor tensor : allTensors) {
        m_totals[tensor] = problem.tileWords(tensor, problem.sizes);
    }
}

const Cost& SparseModel::thin(const Schedule& schedule, const Cost& dense)
{
    if (m_cost.sparse) {
        m_sparse = std::move(*m_cost.sparse);
    }
    m_cost = dense;
    m_sparse.levels.resize(schedule.size());
    m_tiles.clear();
    Extents tile = unitExtents;
    for (const LevelSchedule& loops : schedule) {
        for (const Dimension at : allDimensions) {
            tile[at] = std::min(tile[at] * loops.spatial[at] * loops.temporal[at], m_problem.sizes[at]);
        }
        m_tiles.push_back(tile);
    }
    packChildren(schedule);
    Chances ofMacs;
    for (const Tensor tensor : allTensors) {
        Chances chances;
        for (std::size_t level = schedule.size(); level-- > 0;) {
            const Chances ofFills = chances;
            applyRules(schedule, level, tensor, chances, ofMacs);
            countTensor(schedule, level, tensor, ofFills, chances);
        }
    }
    countMacs(ofMacs);
    checkCapacities(schedule);
    addUp(schedule, dense);
    m_cost.sparse = std::move(m_sparse);
    return m_cost;
}

void SparseModel::packChildren(const Schedule& schedule)
{
    const std::optional<SpatialSkipping>& spatial = m_sparsity->features().spatial;
    if (!spatial) {
        return;
    }
    const Extents& factors = schedule[spatial->level].spatial;
    const std::int64_t values = volume(factors) / unusedVolume(spatial->condition, factors);
    const std::int64_t nonzeros = std::max<std::int64_t>(
        1, countAbove(static_cast<double>(values) * m_sparsity->density(spatial->condition).share));
    m_packing = static_cast<double>(nonzeros) / static_cast<double>(values);
    m_cost.macUnits = countAbove(static_cast<double>(m_cost.macUnits) * m_packing);
    for (LevelCost& cost : std::span(m_cost.levels).first(spatial->level)) {
        cost.instances = countAbove(static_cast<double>(cost.instances) * m_packing);
    }
    const std::int64_t children = volume(factors) / values * nonzeros;
    if (const std::int64_t limit = m_architecture.fanOut(spatial->level).total(); children > limit) {
        const std::int64_t parents = m_architecture.levels[spatial->level].instances;
        m_cost.violation = {.cause = Violation::Cause::Instances,
                            .level = spatial->level == 0 ? std::nullopt : std::optional(spatial->level - 1),
                            .needed = children * parents,
                            .limit = limit * parents};
    }
}

Density SparseModel::densityAt(std::size_t level, Tensor tensor) const
{
    Density density = m_sparsity->density(tensor);
    const std::optional<SpatialSkipping>& spatial = m_sparsity->features().spatial;
    if (spatial && spatial->condition == tensor && level < spatial->level) {
        density.share = std::min(1.0, density.share / m_packing);
    }
    return density;
}

/// The work that one of the level's transfers of the target serves: that of the children who share it, for as long as
/// they hold it. A MAC unit holds nothing.
Extents SparseModel::matchingTile(const Schedule& schedule, std::size_t level, Tensor target) const
{
    const std::size_t above = levelsUpToChild(schedule, level, target); // the first level above the child
    Extents tile = above > 0 ? m_tiles[above - 1] : unitExtents;
    for (std::size_t between = above; between <= level; ++between) {
        for (const Dimension dimension : dimensionsIn(unusedDimensions[target])) {
            tile[dimension] *= schedule[between].spatial[dimension];
        }
    }
    for (const LevelSchedule& loops : std::span(schedule).subspan(above > 0 ? above : schedule.size())) {
        for (const Dimension dimension : loops.order) {
            if (loops.temporal[dimension] > 1 && uses(target, dimension)) {
                return tile;
            }
            tile[dimension] *= loops.temporal[dimension];
        }
    }
    return tile;
}

void SparseModel::applyRules(const Schedule& schedule, std::size_t level, Tensor tensor, Chances& ofTensor,
                             Chances& ofMacs) const
{
    const SparseFeatures& features = m_sparsity->features();
    for (const SparseRule& rule : features.rules) {
        if (rule.target != tensor) {
            continue;
        }
        std::size_t keeper = rule.level;
        while (!contains(schedule[keeper].kept, tensor)) {
            ++keeper;
        }
        if (keeper != level) {
            continue;
        }
        const bool isLost = features.followsSparseloop() && tensor == Outputs && keeper != rule.level;
        const Extents tile = matchingTile(schedule, level, tensor);
        for (const Tensor condition : tensorsIn(rule.conditions & m_problem.tensors())) {
            const double chance =
                densityAt(level, condition)
                    .chanceOfAny(distinctTiles(m_problem, condition, unitExtents, tile), m_totals[condition]);
            ofMacs.add(rule.saving, condition, chance);
            ofTensor.add(rule.saving, condition, isLost ? 1 : chance);
        }
    }
}

void SparseModel::countTensor(const Schedule& schedule, std::size_t level, Tensor tensor, const Chances& ofFills,
                              const Chances& ofOthers)
{
    const SparseFeatures& features = m_sparsity->features();
    TensorCost& cost = m_cost.levels[level].tensors[tensor];
    SparseTensorCost& sparse = m_sparse.levels[level][tensor];
    sparse.ranks.clear();
    sparse = {.denseTile = cost.tile, .ranks = std::move(sparse.ranks)};
    if (!contains(schedule[level].kept & m_problem.tensors(), tensor)) {
        return;
    }
    TensorCost dense = cost;
    if (features.convention == SparseFeatures::Convention::Sparseloop3 && tensor == Outputs &&
        level != m_architecture.top()) {
        dense.fills += std::max<std::int64_t>(0, dense.updates - dense.reads); // an output's first use is a fill too
    }
    const Format& format = features.formats[level][tensor];
    const Density density = densityAt(level, tensor);
    double stored = 1;
    m_fibres.clear();
    if (!format.ranks.empty()) {
        findFibres(format, m_problem, schedule, level, tensor, m_fibres);
        stored = storedShare(format, m_fibres, density, m_totals[tensor]);
        cost.tile = m_sparsity->storedWords(level, tensor, m_fibres.back(), stored);
    }
    const Chances fills = ofFills.among(tensor, stored);
    const Chances others = ofOthers.among(tensor, stored);
    const auto accesses = [&](double forEachWord) {
        return SparseAccesses{others.split(static_cast<double>(dense.reads) * forEachWord, tensor == Outputs),
                              fills.split(static_cast<double>(dense.fills) * forEachWord),
                              others.split(static_cast<double>(dense.updates) * forEachWord)};
    };
    sparse.words = accesses(stored);
    cost.reads = sparse.words.reads.actual;
    cost.fills = sparse.words.fills.actual;
    cost.updates = sparse.words.updates.actual;
    for (std::size_t rank = 0; rank < m_fibres.size(); ++rank) {
        const auto [entries, entryBits] = entriesOfRank(format, m_fibres, rank, density, m_totals[tensor]);
        const double tileWords =
            static_cast<double>(m_fibres.back()) * m_architecture.levels[level].wordsInValue(tensor);
        sparse.ranks.push_back({rankNames[static_cast<std::size_t>(format.ranks[rank].kind)], entryBits,
                                countAbove(entries), accesses(entries / tileWords)});
    }
}

void SparseModel::countMacs(Chances chances)
{
    const SparseFeatures& features = m_sparsity->features();
    if (const std::optional<SpatialSkipping>& spatial = features.spatial) {
        chances.add(Saving::Skipping, spatial->condition, m_sparsity->density(spatial->condition).share);
    }
    const auto all = static_cast<double>(m_problem.macs());
    const double arriving = chances.actualShare();
    const double gatedBefore = chances.unskippedShare() - arriving;
    for (const Tensor tensor : {Weights, Inputs}) {
        chances.add(features.ofMacs, tensor, features.ofMacs == Saving::None ? 1 : m_sparsity->density(tensor).share);
    }
    const double actual = chances.actualShare();
    const double gatedHere = features.ofMacs == Saving::Gating ? arriving - actual : 0;
    const std::int64_t unskipped = std::min(m_problem.macs(), countAbove(all * (actual + gatedHere + gatedBefore)));
    Actions& macs = m_sparse.macs;
    macs.actual = std::min(unskipped, countAbove(all * actual));
    macs = {macs.actual, unskipped - macs.actual, m_problem.macs() - unskipped};

    // In Sparseloop, a MAC that a rule on storage has gated takes neither time nor energy.
    const bool isSparseloop = features.followsSparseloop();
    const double idle = gatedHere + (isSparseloop ? 0 : gatedBefore);
    const double skippedHere = isSparseloop ? arriving - actual - gatedHere : 0;
    m_sparse.timedMacs = std::min(unskipped, countAbove(all * (actual + idle)));
    m_sparse.macEnergyPj = static_cast<double>(macs.actual) * m_architecture.arithmetic.energyPj +
                           all * (idle * m_architecture.gatedMacPj + skippedHere * m_architecture.skippedMacPj);
    if (!m_sparsity->keepsDenseCycles()) {
        m_cost.computeCycles = std::max<std::int64_t>(
            1, countAbove(static_cast<double>(m_cost.computeCycles) * (actual + idle) / m_packing));
    }
}

void SparseModel::checkCapacities(const Schedule& schedule)
{
    for (std::size_t level = 0; level < schedule.size() && m_cost.isValid(); ++level) {
        const Level& hardware = m_architecture.levels[level];
        std::int64_t words = 0;
        std::int64_t bits = 0;
        for (const Tensor tensor : allTensors) {
            words += m_cost.levels[level].tensors[tensor].tile;
            for (const RankCost& rank : m_sparse.levels[level][tensor].ranks) {
                bits = checkedAdd(bits, checkedMultiply(rank.stored, rank.entryBits));
            }
        }
        const std::int64_t room = m_sparsity->features().followsSparseloop() ? hardware.sparse.metadataBits : 0;
        if (hardware.entries != m_sparsity->roomier().levels[level].entries && words > hardware.capacity()) {
            m_cost.violation = {
                .cause = Violation::Cause::Capacity, .level = level, .needed = words, .limit = hardware.capacity()};
        } else if (room > 0 && bits > room) {
            m_cost.violation = {.cause = Violation::Cause::Metadata, .level = level, .needed = bits, .limit = room};
        }
    }
}

void SparseModel::priceTensor(const Schedule& schedule, std::size_t level, Tensor tensor, const Cost& dense,
                              SparseTensorCost& cost)
{
    const SparseFeatures& features = m_sparsity->features();
    const Level& hardware = m_architecture.levels[level];
    const LevelCost& own = m_cost.levels[level];
    priceIdleAndMetadata(hardware, features.convention, own.instances, cost);
    if (!features.followsSparseloop()) {
        return;
    }
    // Sparseloop charges a small compressed tile for the whole of its last block.
    constexpr std::int64_t smallTile = 256;
    const bool isCompressed = features.formats[level][tensor].dropsEveryZero();
    const std::int64_t values = m_problem.tileWords(tensor, m_tiles[level]);
    if (const Density density = densityAt(level, tensor);
        isCompressed && hardware.blockSize > 1 && values <= smallTile && density.share > 0) {
        const double filled = static_cast<double>(values) * density.share / static_cast<double>(hardware.blockSize);
        cost.extraPj += (density.meanBlocks(values, m_totals[tensor], hardware.blockSize) / filled - 1) *
                        accessEnergyPj(hardware, own, tensor, hardware.ownPrices());
    }
    std::size_t parent = level + 1;
    while (parent < schedule.size() && !contains(schedule[parent].kept, tensor)) {
        ++parent;
    }
    if (!isCompressed && parent < schedule.size() && features.formats[parent][tensor].dropsEveryZero()) {
        const LevelCost& above = dense.levels[parent];
        cost.extraPj +=
            static_cast<double>(own.tensors[tensor].fills * own.instances) * hardware.sparse.decompressionPj +
            static_cast<double>(above.tensors[tensor].updates * above.instances) * hardware.sparse.compressionPj;
    }
}

void SparseModel::addUp(const Schedule& schedule, const Cost& dense)
{
    m_cost.cycles = m_cost.computeCycles;
    m_cost.limitingLevel.reset();
    m_cost.energyPj = m_sparse.macEnergyPj;
    for (std::size_t level = 0; level < schedule.size(); ++level) {
        const Level& hardware = m_architecture.levels[level];
        LevelCost& cost = m_cost.levels[level];
        PortWords port;
        double denseWords = 0;
        for (const Tensor tensor : tensorsIn(schedule[level].kept & m_problem.tensors())) {
            SparseTensorCost& sparse = m_sparse.levels[level][tensor];
            priceTensor(schedule, level, tensor, dense, sparse);
            m_cost.energyPj +=
                accessEnergyPj(hardware, cost, tensor, hardware.prices()) + sparse.extraPj + sparse.extraWiresPj;
            port.add(hardware, sparse);
            const TensorCost& words = dense.levels[level].tensors[tensor];
            denseWords += static_cast<double>(words.reads + words.updates);
        }
        if (!m_sparsity->keepsDenseCycles()) {
            // A DRAM device is taken to reach the same share of its peak rate as with dense tensors.
            cost.transferCycles =
                countAbove(m_architecture.dram && level == m_architecture.top()
                               ? static_cast<double>(cost.transferCycles) * (port.reads + port.writes) / denseWords
                               : hardware.transferCycles(port.reads, port.writes));
        }
        if (cost.transferCycles > m_cost.cycles) {
            m_cost.cycles = cost.transferCycles;
            m_cost.limitingLevel = level;
        }
    }
    m_cost.energyPj += standbyPjOf(m_architecture, m_problem, schedule, m_cost) * static_cast<double>(m_cost.cycles);
}

} // namespace accelscope::spatial
