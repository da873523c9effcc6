#include "simulators/spatial/schedulers/exact/core_tables.h"

#include <algorithm>
#include <utility>

namespace accelscope::spatial {
namespace {

// A count, not a size in bytes, so that every machine gives up at the same point. It comes to about 256 MiB.
constexpr std::size_t maxCores = 1'750'000;

} // namespace

void CoreTable::set(Lattice::Index tile, const std::vector<Core>& front)
{
    if (front.empty()) {
        return;
    }
    if (m_blocks.empty() || m_blocks.back().size() + front.size() > m_blocks.back().capacity()) {
        constexpr std::size_t blockCores = 512;
        m_blocks.emplace_back().reserve(std::max(blockCores, front.size()));
    }
    std::vector<Core>& block = m_blocks.back();
    block.insert(block.end(), front.begin(), front.end());
    m_ranges[tile] = std::span(block).last(front.size());
    m_count += front.size();
}

CoreTables::CoreTables(Effort& effort, const Lattice& lattice, const Goal& goal)
    : m_effort(effort), m_space(effort.search().space()), m_lattice(lattice), m_goal(goal),
      m_arithmetic(lattice.size()), m_afterSpread(m_space.levelCount()), m_afterLoops(m_space.levelCount()),
      m_spreads(m_space.levelCount())
{
    const auto macs = static_cast<double>(m_space.problem().macs());
    const Amount everyCycle{.settled = macs};
    m_arithmetic.set(0, {{.cycles = goal.needsCycles() ? macs : 0, .demand = {everyCycle, everyCycle, everyCycle}}});
}

bool CoreTables::build()
{
    CoreTable kept;
    for (std::size_t level = 0; level < m_space.levelCount() && proceed(0); ++level) {
        const CoreTable* inner = level == 0 ? &m_arithmetic : &kept;
        if (m_space.fanOut(level).total() > 1) {
            m_spreads[level] = allSpreads(m_space, m_lattice, level);
            m_leastValue = std::numeric_limits<double>::infinity();
            m_afterSpread[level] = spread(*inner, level);
            raiseBound();
            inner = &m_afterSpread[level];
            m_storedCores += inner->coreCount();
        }
        const std::size_t above = level + 1;
        if (above < m_space.levelCount()) {
            m_afterLoops[level] = loop(*inner, level);
            m_storedCores += m_afterLoops[level].coreCount();
            if (above + 1 < m_space.levelCount() || m_space.fanOut(above).total() > 1) {
                m_leastValue = std::numeric_limits<double>::infinity();
                kept = keep(m_afterLoops[level], level);
                raiseBound();
            }
        }
    }
    return proceed(0);
}

void CoreTables::raiseBound()
{
    if (proceed(0) && !m_goal.breaksTie() && m_effort.search().outcome().best) {
        m_effort.search().raiseBound(m_leastValue);
    }
}

bool CoreTables::proceed(std::size_t pendingCores)
{
    m_isTooLarge = m_isTooLarge || m_storedCores + pendingCores > maxCores;
    return !m_isTooLarge && m_effort.glance();
}

void CoreTables::settleWindow(Core& core, const Lattice::Tile& tile) const
{
    core.leastInputShare = core.window.isClosed() ? 1 : core.window.simplify(m_space.problem(), tile);
    if (core.window.isClosed()) {
        core.undergo(Inputs, {.settled = 1, .open = 0});
    }
}

void CoreTables::offer(Core& core, const Outlook& outlook, Site& site)
{
    m_effort.step();
    settleWindow(core, site.tile);
    if (const Performance bound = outlook.bound(core, site.view); m_goal.admits(bound)) {
        m_leastValue = std::min(m_leastValue, m_goal.value(bound));
        addUndominated(site.front, core, site.view.leeway);
    }
}

/// The tiles that spreads have reached. They are reached in no order, so all their fronts are gathered at once.
class CoreTables::Sites {
public:
    Sites(const Lattice& lattice, const Outlook& outlook)
        : m_lattice(lattice), m_outlook(outlook), m_siteOfTile(lattice.size(), unseen), m_sites(2)
    {
    }

    /// Null if the tile is too large for some level. It lasts until the next call.
    Site* find(Lattice::Index index)
    {
        std::uint32_t& site = m_siteOfTile[index];
        if (site == unseen) {
            const Lattice::Tile tile = m_lattice.tileAt(index);
            site = tooLarge;
            if (m_outlook.holds(tile.extents)) {
                site = static_cast<std::uint32_t>(m_sites.size());
                m_sites.push_back({tile, m_outlook.view(tile)});
                weight += 2;
            }
        }
        return site == tooLarge ? nullptr : &m_sites[site];
    }

    CoreTable finish()
    {
        CoreTable table(m_lattice.size());
        for (Lattice::Index index = 0; index < m_lattice.size(); ++index) {
            table.set(index, std::exchange(m_sites[m_siteOfTile[index]].front, {}));
        }
        return table;
    }

    std::size_t weight = 0; ///< their memory, counted in cores

private:
    // These two sites stay empty.
    static constexpr std::uint32_t unseen = 0;
    static constexpr std::uint32_t tooLarge = 1;

    const Lattice& m_lattice;
    const Outlook& m_outlook;
    std::vector<std::uint32_t> m_siteOfTile;
    std::vector<Site> m_sites;
};

void CoreTables::addSpread(const std::vector<Candidate>& candidates, const Extents& child, const Spread& spread,
                           const Outlook& outlook, Site& site)
{
    const auto children = static_cast<double>(spread.children);
    std::array<double, tensorCount> shares{};
    for (const Tensor tensor : allTensors) {
        shares[tensor] =
            static_cast<double>(distinctTiles(m_space.problem(), tensor, child, spread.factors)) / children;
    }
    for (const Candidate& candidate : candidates) {
        Core core = *candidate.core;
        core.cycles /= children;
        core.creditPj *= static_cast<double>(unusedVolume(Outputs, spread.factors));
        for (const Tensor tensor : allTensors) {
            core.demand[tensor].settled *= shares[tensor];
            core.demand[tensor].open *= shares[tensor];
        }
        offer(core, outlook, site);
    }
}

CoreTable CoreTables::spread(const CoreTable& children, std::size_t level)
{
    const Outlook before(m_space, level, level);
    const Outlook outlook(m_space, level, level + 1);
    Sites sites(m_lattice, outlook);
    std::vector<Candidate> candidates;
    for (Lattice::Index index = 0; index < m_lattice.size() && proceed(sites.weight); ++index) {
        if (children.at(index).empty()) {
            continue;
        }
        const Lattice::Tile child = m_lattice.tileAt(index);
        const Outlook::View view = before.view(child);
        const double leastTimeShare = outlook.view(child).leastTimeShare;
        candidates.clear();
        for (const Core& core : children.at(index)) {
            candidates.push_back({&core, before.bound(core, view).energyPj});
        }
        std::int64_t width = 0;
        for (const Spread& spread : m_spreads[level]) {
            if (spread.children != width) { // narrower from here on, so a core that is too slow stays so
                width = spread.children;
                std::erase_if(candidates, [&](const Candidate& candidate) {
                    const double cycles = candidate.core->cycles * leastTimeShare / static_cast<double>(width);
                    return !m_goal.admits(
                        {std::max(wholeAtLeast(cycles), outlook.leastCycles()), candidate.leastEnergyPj});
                });
            }
            if (candidates.empty() || !proceed(sites.weight)) {
                break;
            }
            if (Site* site = (spread.bits & ~child.restBits) == 0 ? sites.find(index + spread.index) : nullptr) {
                sites.weight -= 2 * site->front.size();
                addSpread(candidates, child.extents, spread, outlook, *site);
                sites.weight += 2 * site->front.size();
            }
        }
    }
    return sites.finish();
}

std::vector<CoreTables::Growth> CoreTables::growthsOf(std::size_t level) const
{
    const LevelConstraints& rules = m_space.rules(level);
    std::vector<Growth> growths;
    for (const Dimension dimension : allDimensions) {
        const auto position =
            static_cast<std::uint8_t>(std::ranges::find(rules.innermost, dimension) - rules.innermost.begin());
        if (const std::int64_t fixed = rules.temporal.fixed[dimension]; fixed > 1) {
            growths.push_back({dimension, m_lattice.divisor(dimension, fixed), position, true});
        }
        std::int64_t previous = 1;
        for (const std::int64_t prime : m_space.freePrimes(dimension)) {
            if (prime != previous && rules.temporal.allows(dimension, prime) &&
                m_space.isFree({level, false}, dimension)) {
                growths.push_back({dimension, m_lattice.divisor(dimension, prime), position, false});
            }
            previous = prime;
        }
    }
    return growths;
}

void CoreTables::grow(std::span<const Core> smaller, const Growth& growth, const Outlook& outlook, Site& site)
{
    const Dimension dimension = growth.dimension;
    const std::int64_t shift = site.tile.extents[dimension] / growth.factor.value * m_space.problem().pitch[dimension];
    const Fate reused{.open = 1 / static_cast<double>(growth.factor.value)};
    const Fate replaced{.settled = 1, .open = 0};
    for (Core core : smaller) {
        if (core.position > growth.position || (growth.isFixed && contains(core.fixedDone, dimension))) {
            continue;
        }
        core.position = growth.position;
        core.fixedDone |= growth.isFixed ? static_cast<std::uint8_t>(bit(dimension)) : std::uint8_t{0};
        core.undergo(Weights, uses(Weights, dimension) ? replaced : reused);
        core.undergo(Outputs, uses(Outputs, dimension) ? replaced : reused);
        core.undergo(Inputs, core.window.add(dimension, growth.factor.value, shift));
        offer(core, outlook, site);
    }
}

/// A level's loops are taken one prime factor at a time, in any order. That covers every order of whole loops.
CoreTable CoreTables::loop(const CoreTable& inner, std::size_t level)
{
    const Outlook outlook(m_space, level, level + 1);
    const std::vector<Growth> growths = growthsOf(level);
    Mask fixed = 0;
    for (const Growth& growth : growths) {
        fixed |= growth.isFixed ? bit(growth.dimension) : 0;
    }
    CoreTable growing(m_lattice.size());
    CoreTable table(m_lattice.size());
    std::vector<bool> isReached(m_lattice.size());
    Site site;
    std::vector<Core> ended;
    for (Lattice::Index index = 0; index < m_lattice.size() && proceed(growing.coreCount() + table.coreCount());
         ++index) {
        if (inner.at(index).empty() && !isReached[index]) {
            continue;
        }
        site.tile = m_lattice.tileAt(index);
        if (!outlook.holds(site.tile.extents)) {
            continue;
        }
        site.view = outlook.view(site.tile);
        site.front.assign(inner.at(index).begin(), inner.at(index).end());
        for (const Growth& growth : growths) {
            if ((growth.factor.bits & ~site.tile.bits) == 0) {
                grow(growing.at(index - growth.factor.index), growth, outlook, site);
            }
        }
        growing.set(index, site.front);
        for (const Growth& growth : growths) {
            if (!site.front.empty() && (growth.factor.bits & ~site.tile.restBits) == 0) {
                isReached[index + growth.factor.index] = true;
            }
        }
        ended.clear();
        for (Core& core : site.front) {
            if (core.fixedDone == fixed) {
                core.position = core.fixedDone = 0;
                core.window.endLoop();
                settleWindow(core, site.tile);
                addUndominated(ended, core, site.view.leeway);
            }
        }
        table.set(index, ended);
    }
    return table;
}

void CoreTables::addKept(Core core, std::size_t level, Mask kept, const Outlook& outlook, Site& site)
{
    const Problem& problem = m_space.problem();
    const Level& hardware = m_space.architecture().levels[level];
    const double wordPj = m_goal.needsEnergy() ? hardware.wordEnergyPj() : 0;
    const Leeway& leeway = site.view.leeway;
    const auto outputs = static_cast<double>(problem.tileWords(Outputs, problem.sizes));
    const auto tiles = static_cast<double>(volume(site.tile.rest));
    double reads = 0;
    double writes = 0;
    for (const Tensor tensor : allTensors) {
        if (!contains(kept, tensor)) {
            continue;
        }
        double leastShare = tensor == Weights ? leeway.leastWeightShare : leeway.leastOutputShare;
        if (tensor == Inputs) {
            // A core follows one window, so a lower buffer's that is still open is granted the best that it could get.
            core.undergo(Inputs, {.settled = core.leastInputShare, .open = 0});
            core.window = Window(problem, site.tile.extents);
            leastShare = core.window.simplify(problem, site.tile);
        }
        const Amount served = core.demand[tensor];
        const double brought = tiles * static_cast<double>(problem.tileWords(tensor, site.tile.extents));
        const double accessPj = tensor == Outputs ? 2 * wordPj : wordPj;
        const double firstUses = tensor == Outputs ? outputs * leeway.mostReduction : 0;
        core.energyPj += served.settled * accessPj;
        core.openEnergyPj[tensor] += served.open * accessPj + brought * wordPj;
        core.creditPj += tensor == Outputs ? outputs * accessPj : 0;
        core.demand[tensor] = {.open = brought};
        reads += std::max(0.0, served.at(leastShare) - firstUses);
        writes += std::max(0.0, brought * leastShare - firstUses) + (tensor == Outputs ? served.at(leastShare) : 0);
    }
    core.cycles = m_goal.needsCycles() ? std::max(core.cycles, hardware.transferCycles(reads, writes)) : 0;
    offer(core, outlook, site);
}

CoreTable CoreTables::keep(const CoreTable& inner, std::size_t level)
{
    const Outlook outlook(m_space, level + 1, level + 1);
    const Mask optional = m_space.optionalTensors(level);
    CoreTable table(m_lattice.size());
    Site site;
    for (Lattice::Index index = 0; index < m_lattice.size() && proceed(table.coreCount()); ++index) {
        if (inner.at(index).empty()) {
            continue;
        }
        site.tile = m_lattice.tileAt(index);
        site.view = outlook.view(site.tile);
        site.front.clear();
        for (Mask chosen = 0; chosen <= optional; ++chosen) {
            const Mask kept = m_space.rules(level).mustKeep | chosen;
            if ((chosen & ~optional) == 0 &&
                m_space.problem().keptWords(kept, site.tile.extents) <= m_space.capacity(level)) {
                for (const Core& core : inner.at(index)) {
                    addKept(core, level, kept, outlook, site);
                }
            }
        }
        table.set(index, site.front);
    }
    return table;
}

} // namespace accelscope::spatial
