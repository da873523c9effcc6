#include "simulators/spatial/schedulers/exact/inner_tables.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace accelscope::spatial {
namespace {

// The limit is a count, not bytes, so that every machine gives up at the same point. It comes to about 256 MiB.
constexpr std::size_t maxPartials = 1'750'000;
constexpr std::size_t boundsInPartial = 8; ///< a growing list of so many takes about a partial's memory

/// Gives tiles in ascending order, each once. A tile that joins must come after the last that left.
class TileQueue {
public:
    explicit TileQueue(TileLattice::Index size) : m_words(size / 64 + 1) {}

    void push(TileLattice::Index tile) { m_words[tile / 64] |= std::uint64_t{1} << tile % 64; }
    [[nodiscard]] bool pop(TileLattice::Index& tile)
    {
        for (; m_next < m_words.size(); ++m_next) {
            if (std::uint64_t& word = m_words[m_next]; word != 0) {
                tile = 64 * m_next + static_cast<TileLattice::Index>(std::countr_zero(word));
                word &= word - 1;
                return true;
            }
        }
        return false;
    }

private:
    std::vector<std::uint64_t> m_words;
    TileLattice::Index m_next = 0;
};

} // namespace

void InnerTable::set(Entry tile, const std::vector<InnerPartial>& front)
{
    if (front.empty()) {
        return;
    }
    if (m_blocks.empty() || m_blocks.back().size() + front.size() > m_blocks.back().capacity()) {
        constexpr std::size_t blockSize = 256;
        m_blocks.emplace_back().reserve(std::max(blockSize, front.size()));
    }
    std::vector<InnerPartial>& block = m_blocks.back();
    block.insert(block.end(), front.begin(), front.end());
    m_frontOfTile[tile.index] = static_cast<std::uint32_t>(m_fronts.size());
    m_fronts.emplace_back(std::span(block).last(front.size()));
    m_tiles.push_back(tile);
    m_count += front.size();
}

InnerTables::InnerTables(StepBudget& budget, const TileLattice& lattice)
    : m_budget(budget), m_space(budget.search().space()), m_lattice(lattice)
{
    for (std::size_t level = 0; level < m_space.levelCount(); ++level) {
        const bool fansOut = m_space.fanOut(level).total() > 1;
        m_belowSpatial.emplace_back(m_space, level, level);
        m_aboveSpatial.push_back(fansOut ? OuterLowerBound(m_space, level, level + 1) : m_belowSpatial.back());
        m_unrollings.push_back(fansOut ? allUnrollings(m_space, lattice, level) : std::vector<Unrolling>());
    }
}

bool InnerTables::build(const PruneThreshold& threshold, double ceiling)
{
    m_threshold = &threshold;
    m_ceiling = ceiling;
    m_leftOut.clear();
    m_stored = 0;
    m_isTooLarge = false;
    m_afterSpatial = std::vector<InnerTable>(m_space.levelCount());
    m_afterTemporal = std::vector<InnerTable>(m_space.levelCount());

    const auto macs = static_cast<double>(m_space.problem().macs());
    const Demand everyCycle{.committed = macs};
    m_arithmetic = InnerTable(m_lattice.size());
    m_arithmetic.set({}, {{.cycles = threshold.needsCycles() ? macs : 0,
                           .demand = {m_space.problem().hasWeights ? everyCycle : Demand(), everyCycle, everyCycle}}});
    InnerTable kept;
    for (std::size_t level = 0; level < m_space.levelCount() && proceed(0); ++level) {
        const InnerTable* inner = level == 0 ? &m_arithmetic : &kept;
        if (m_space.fanOut(level).total() > 1) {
            m_leastValue = std::numeric_limits<double>::infinity();
            m_afterSpatial[level] = addSpatialLoops(*inner, level);
            raiseBound();
            inner = &m_afterSpatial[level];
            m_stored += inner->size();
        }
        const std::size_t above = level + 1;
        if (above < m_space.levelCount()) {
            m_afterTemporal[level] = addTemporalLoops(*inner, level);
            m_stored += m_afterTemporal[level].size();
            if (above + 1 < m_space.levelCount() || m_space.fanOut(above).total() > 1) {
                m_leastValue = std::numeric_limits<double>::infinity();
                kept = addBuffer(m_afterTemporal[level], level);
                raiseBound();
            }
        }
    }
    return proceed(0);
}

bool InnerTables::reachesTop() const
{
    const std::size_t top = m_space.levelCount() - 1;
    return m_space.fanOut(top).total() > 1 ? m_afterSpatial[top].size() > 0
                                           : top == 0 || m_afterTemporal[top - 1].size() > 0;
}

[[gnu::always_inline]] inline bool InnerTables::admits(Performance bound)
{
    if (!m_threshold->admits(bound)) {
        return false;
    }
    const double value = m_threshold->value(bound);
    if (value > m_ceiling) {
        m_leftOut.push_back(value);
    }
    return value <= m_ceiling;
}

void InnerTables::raiseBound()
{
    if (proceed(0) && !m_threshold->breaksTie() && m_budget.search().outcome().best) {
        m_budget.search().raiseBound(std::min(m_leastValue, m_ceiling));
    }
}

[[gnu::always_inline]] inline bool InnerTables::proceed(std::size_t pending)
{
    if (m_stored + pending + m_leftOut.size() / boundsInPartial > maxPartials) {
        m_isTooLarge = true;
    }
    return !m_isTooLarge && m_budget.chargeSkip();
}

void InnerTables::simplifyInputReuse(InnerPartial& partial, const TileLattice::Tile& tile) const
{
    partial.leastInputShare = partial.inputReuse.isClosed() ? 1 : partial.inputReuse.simplify(m_space.problem(), tile);
    if (partial.inputReuse.isClosed()) {
        partial.apply(Inputs, {.committed = 1, .avoidable = 0});
    }
}

void InnerTables::offer(InnerPartial& partial, const OuterLowerBound& outerBound, TileFront& target)
{
    m_budget.chargeBound();
    simplifyInputReuse(partial, target.tile);
    if (const Performance bound = outerBound.bound(partial, target.limits); admits(bound)) {
        m_leastValue = std::min(m_leastValue, m_threshold->value(bound));
        addToFront(target.front, partial, target.limits.range);
    }
}

/// Unrollings reach tiles in no particular order, so this gathers the fronts of all those tiles at once.
class InnerTables::TileFronts {
public:
    TileFronts(const TileLattice& lattice, const OuterLowerBound& outerBound)
        : m_lattice(lattice), m_outerBound(outerBound), m_frontOfTile(lattice.size(), unseen), m_fronts(2),
          m_tiles(lattice.size())
    {
    }

    /// Returns null if the tile is too large for some level. The pointer lasts until the next call.
    TileFront* find(TileLattice::Index index)
    {
        std::uint32_t& target = m_frontOfTile[index];
        if (target == unseen) {
            const TileLattice::Tile tile = m_lattice.tileAt(index);
            target = tooLarge;
            if (m_outerBound.holds(tile.extents)) {
                target = static_cast<std::uint32_t>(m_fronts.size());
                m_fronts.push_back({tile, m_outerBound.limitsOf(tile)});
                m_tiles.push(index);
                weight += 2;
            }
        }
        return target == tooLarge ? nullptr : &m_fronts[target];
    }

    InnerTable finish()
    {
        InnerTable table(m_lattice.size());
        for (TileLattice::Index index = 0; m_tiles.pop(index);) {
            TileFront& target = m_fronts[m_frontOfTile[index]];
            table.set({index, target.tile.bits}, std::exchange(target.front, {}));
        }
        return table;
    }

    std::size_t weight = 0; ///< their memory, counted in partials

private:
    // The first two fronts stay empty, so that their indices can mark a tile without one.
    static constexpr std::uint32_t unseen = 0;
    static constexpr std::uint32_t tooLarge = 1;

    const TileLattice& m_lattice;
    const OuterLowerBound& m_outerBound;
    std::vector<std::uint32_t> m_frontOfTile;
    std::vector<TileFront> m_fronts;
    TileQueue m_tiles;
};

void InnerTables::addUnrolling(const std::vector<Candidate>& candidates, const Extents& child,
                               const Unrolling& unrolling, const OuterLowerBound& outerBound, TileFront& target)
{
    const auto children = static_cast<double>(unrolling.children);
    std::array<double, tensorCount> shares{};
    for (const Tensor tensor : allTensors) {
        shares[tensor] =
            static_cast<double>(distinctTiles(m_space.problem(), tensor, child, unrolling.factors)) / children;
    }
    for (const Candidate& candidate : candidates) {
        InnerPartial partial = *candidate.partial;
        partial.cycles /= children;
        partial.creditPj *= static_cast<double>(unusedVolume(Outputs, unrolling.factors));
        for (const Tensor tensor : allTensors) {
            partial.demand[tensor].committed *= shares[tensor];
            partial.demand[tensor].avoidable *= shares[tensor];
        }
        offer(partial, outerBound, target);
    }
}

InnerTable InnerTables::addSpatialLoops(const InnerTable& children, std::size_t level)
{
    const OuterLowerBound& before = m_belowSpatial[level];
    const OuterLowerBound& outerBound = m_aboveSpatial[level];
    TileFronts fronts(m_lattice, outerBound);
    std::vector<Candidate> candidates;
    for (const auto& [index, bits] : children.tiles()) {
        if (!proceed(fronts.weight)) {
            break;
        }
        const TileLattice::Tile child = m_lattice.tileAt(index);
        const OuterLowerBound::TileLimits limits = before.limitsOf(child);
        const double leastTimeShare = 1 / static_cast<double>(outerBound.mostParallelism(child));
        candidates.clear();
        for (const InnerPartial& partial : children.at(index)) {
            candidates.push_back({&partial, before.bound(partial, limits).energyPj});
        }
        std::int64_t width = 0;
        for (const Unrolling& unrolling : m_unrollings[level]) {
            if (unrolling.children != width) { // The rest are narrower, so a partial that is too slow stays so.
                width = unrolling.children;
                std::erase_if(candidates, [&](const Candidate& candidate) {
                    const double cycles = candidate.partial->cycles * leastTimeShare / static_cast<double>(width);
                    return !admits({std::max(wholeAtLeast(cycles), outerBound.leastCycles()), candidate.leastEnergyPj});
                });
            }
            if (candidates.empty() || !proceed(fronts.weight)) {
                break;
            }
            if (TileFront* target =
                    (unrolling.bits & ~child.restBits) == 0 ? fronts.find(index + unrolling.index) : nullptr) {
                fronts.weight -= 2 * target->front.size();
                addUnrolling(candidates, child.extents, unrolling, outerBound, *target);
                fronts.weight += 2 * target->front.size();
            }
        }
    }
    return fronts.finish();
}

std::vector<InnerTables::LoopFactor> InnerTables::loopFactorsOf(std::size_t level) const
{
    const LevelConstraints& rules = m_space.rules(level);
    std::vector<LoopFactor> steps;
    for (const Dimension dimension : allDimensions) {
        const auto position = static_cast<std::uint8_t>(positionIn(rules.innermost, dimension));
        if (const std::int64_t fixed = rules.temporal.fixed[dimension]; fixed > 1) {
            steps.push_back({dimension, m_lattice.divisor(dimension, fixed), position, true});
        }
        std::int64_t previous = 1;
        for (const std::int64_t prime : m_space.freePrimes(dimension)) {
            if (prime != previous && rules.temporal.allows(dimension, prime) &&
                m_space.isFree({level, false}, dimension)) {
                steps.push_back({dimension, m_lattice.divisor(dimension, prime), position, false});
            }
            previous = prime;
        }
    }
    return steps;
}

void InnerTables::grow(std::span<const InnerPartial> smaller, const LoopFactor& step, const OuterLowerBound& outerBound,
                       TileFront& target)
{
    const Dimension dimension = step.dimension;
    const std::int64_t shift = target.tile.extents[dimension] / step.factor.value * m_space.problem().pitch[dimension];
    const ReuseSplit reused{.avoidable = 1 / static_cast<double>(step.factor.value)};
    const ReuseSplit replaced{.committed = 1, .avoidable = 0};
    for (InnerPartial partial : smaller) {
        if (partial.position > step.position || (step.isFixed && contains(partial.fixedDone, dimension))) {
            continue;
        }
        partial.position = step.position;
        partial.fixedDone |= step.isFixed ? static_cast<std::uint8_t>(bit(dimension)) : std::uint8_t{0};
        partial.apply(Weights, uses(Weights, dimension) ? replaced : reused);
        partial.apply(Outputs, uses(Outputs, dimension) ? replaced : reused);
        partial.apply(Inputs, partial.inputReuse.add(dimension, step.factor.value, shift));
        offer(partial, outerBound, target);
    }
}

/// A level's loops are taken one prime factor at a time, in any order. That covers every order of whole loops.
InnerTable InnerTables::addTemporalLoops(const InnerTable& inner, std::size_t level)
{
    const OuterLowerBound& outerBound = m_aboveSpatial[level];
    const std::vector<LoopFactor> steps = loopFactorsOf(level);
    Mask fixed = 0;
    for (const LoopFactor& step : steps) {
        fixed |= step.isFixed ? bit(step.dimension) : 0;
    }
    InnerTable growing(m_lattice.size());
    InnerTable table(m_lattice.size());
    TileQueue reached(m_lattice.size());
    for (const InnerTable::Entry& tile : inner.tiles()) {
        reached.push(tile.index);
    }
    TileFront target;
    std::vector<InnerPartial> ended;
    for (TileLattice::Index index = 0; reached.pop(index) && proceed(growing.size() + table.size());) {
        target.tile = m_lattice.tileAt(index);
        if (!outerBound.holds(target.tile.extents)) {
            continue;
        }
        target.limits = outerBound.limitsOf(target.tile);
        target.front.assign(inner.at(index).begin(), inner.at(index).end());
        for (const LoopFactor& step : steps) {
            if ((step.factor.bits & ~target.tile.bits) == 0) {
                grow(growing.at(index - step.factor.index), step, outerBound, target);
            }
        }
        growing.set({index, target.tile.bits}, target.front);
        for (const LoopFactor& step : steps) {
            if (!target.front.empty() && (step.factor.bits & ~target.tile.restBits) == 0) {
                reached.push(index + step.factor.index);
            }
        }
        ended.clear();
        for (InnerPartial& partial : target.front) {
            if (partial.fixedDone == fixed) {
                partial.position = partial.fixedDone = 0;
                partial.inputReuse.endLoop();
                simplifyInputReuse(partial, target.tile);
                addToFront(ended, partial, target.limits.range);
            }
        }
        table.set({index, target.tile.bits}, ended);
    }
    return table;
}

void InnerTables::addKept(InnerPartial partial, std::size_t level, Mask kept, const OuterLowerBound& outerBound,
                          TileFront& target)
{
    const Problem& problem = m_space.problem();
    const Level& hardware = m_space.architecture().levels[level];
    const DominanceRange& range = target.limits.range;
    const auto outputs = static_cast<double>(problem.tileWords(Outputs, problem.sizes));
    const auto tiles = static_cast<double>(volume(target.tile.rest));
    double reads = 0;
    double writes = 0;
    for (const Tensor tensor : tensorsIn(kept)) {
        double leastShare = tensor == Weights ? range.leastWeightShare : range.leastOutputShare;
        if (tensor == Inputs) {
            // A partial tracks the input reuse of one buffer only, so a lower buffer is granted its best case.
            partial.apply(Inputs, {.committed = partial.leastInputShare, .avoidable = 0});
            partial.inputReuse = InputReuseAutomaton(problem, target.tile.extents);
            leastShare = partial.inputReuse.simplify(problem, target.tile);
        }
        const Demand served = partial.demand[tensor];
        const double brought = tiles * static_cast<double>(problem.tileWords(tensor, target.tile.extents));
        const AccessPrices& prices = m_prices[tensor];
        const double accessPj = prices.readPj + (tensor == Outputs ? prices.updatePj : 0);
        const double firstUses = tensor == Outputs ? outputs * range.mostReduction : 0;
        partial.energyPj += served.committed * accessPj;
        partial.avoidableEnergyPj[tensor] += served.avoidable * accessPj + brought * prices.fillPj;
        partial.creditPj += tensor == Outputs ? outputs * (prices.readPj + prices.fillPj) : 0;
        partial.demand[tensor] = {.avoidable = brought};
        const double words = hardware.wordsInValue(tensor);
        reads += words * std::max(0.0, served.at(leastShare) - firstUses);
        writes +=
            words * (std::max(0.0, brought * leastShare - firstUses) + (tensor == Outputs ? served.at(leastShare) : 0));
    }
    partial.cycles = m_threshold->needsCycles() ? std::max(partial.cycles, hardware.transferCycles(reads, writes)) : 0;
    offer(partial, outerBound, target);
}

InnerTable InnerTables::addBuffer(const InnerTable& inner, std::size_t level)
{
    const OuterLowerBound& outerBound = m_belowSpatial[level + 1];
    const Mask optional = m_space.optionalTensors(level);
    for (const Tensor tensor : allTensors) {
        m_prices[tensor] =
            m_threshold->needsEnergy() ? m_space.architecture().levels[level].leastPrices(tensor) : AccessPrices();
    }
    InnerTable table(m_lattice.size());
    TileFront target;
    for (const auto& [index, bits] : inner.tiles()) {
        if (!proceed(table.size())) {
            break;
        }
        target.tile = m_lattice.tileAt(index);
        target.limits = outerBound.limitsOf(target.tile);
        target.front.clear();
        for (Mask chosen = 0; chosen <= optional; ++chosen) {
            const Mask kept = m_space.rules(level).mustKeep | chosen;
            if ((chosen & ~optional) == 0 &&
                m_space.keptWords(level, kept, target.tile.extents) <= m_space.capacity(level)) {
                for (const InnerPartial& partial : inner.at(index)) {
                    addKept(partial, level, kept, outerBound, target);
                }
            }
        }
        table.set({index, bits}, target.front);
    }
    return table;
}

} // namespace accelscope::spatial
