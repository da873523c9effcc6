#include "simulators/spatial/model/cost_model.h"

#include "core/base/checked.h"
#include "simulators/spatial/model/uneven/remainders.h"

#include <bit>
#include <cmath>
#include <tuple>

namespace accelscope::spatial {
namespace {

using Cause = Violation::Cause;

std::int64_t saturatingProduct(std::int64_t a, std::int64_t b)
{
    std::int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? std::numeric_limits<std::int64_t>::max() : product;
}

/// For values from 0 up. Without SSE4, std::ceil is a library call.
std::int64_t roundedUp(double value)
{
    if (value >= 0x1p62) {
        throwOverflow();
    }
    const auto whole = static_cast<std::int64_t>(value);
    return whole + (static_cast<double>(whole) < value ? 1 : 0);
}

/// Shares of link traffic are fractions, whose sum may fall just short of the whole number that it equals.
std::int64_t roundedDown(double value)
{
    return static_cast<std::int64_t>(std::floor(value + 1e-7));
}

Violation checkMesh(const Units& units, std::optional<std::size_t> level, std::int64_t x, std::int64_t y)
{
    if (x * y > units.instances) {
        return {.cause = Cause::Instances, .level = level, .needed = x * y, .limit = units.instances};
    }
    if (x > units.meshX) {
        return {.cause = Cause::MeshX, .level = level, .needed = x, .limit = units.meshX};
    }
    if (y * units.meshX > units.instances) {
        return {.cause = Cause::MeshY, .level = level, .needed = y, .limit = units.meshY()};
    }
    return {};
}

} // namespace

CostModel::CostModel(const Architecture& architecture, const Problem& problem, bool hasLinks)
    : m_architecture(architecture), m_problem(problem), m_hasLinks(hasLinks), m_standbyPj(architecture.standbyPj()),
      m_levels(architecture.levels.size())
{
    for (std::size_t level = 0; level < m_levels.size(); ++level) {
        const Level& hardware = architecture.levels[level];
        const auto blockSize = static_cast<std::uint64_t>(hardware.blockSize);
        m_levels[level] = {.capacity = hardware.capacity(),
                           .fanOut = architecture.fanOut(level),
                           .prices = hardware.prices(),
                           .clusters = hardware.clusters(),
                           .blockShift = std::has_single_bit(blockSize) ? std::countr_zero(blockSize) : -1};
        m_packsValues = m_packsValues || hardware.packsValues();
    }
    if (architecture.dram) {
        m_dram.emplace(architecture, problem);
    }
    m_loops.resize(m_levels.size() * dimensionCount);
    m_cost.levels.resize(m_levels.size());
}

const Cost& CostModel::evaluate(const Schedule& schedule)
{
    m_cost.violation = {};
    m_cost.overrunLevel.reset();
    m_cost.falseReuseLevel.reset();
    if (!findTiles(schedule)) {
        return m_cost;
    }
    if (!checkResources(schedule)) {
        packValues();
        return m_cost;
    }
    if (isUneven(schedule)) {
        countUnevenWords(schedule);
    } else {
        listLoops(schedule);
        for (const Tensor tensor : allTensors) {
            if (tensor == Weights && !m_problem.hasWeights) {
                continue;
            }
            countWords(schedule, tensor);
            if (m_hasLinks) {
                countWordsWithLinks(schedule, tensor);
            }
        }
    }
    if (m_packsValues) {
        packValues();
    }
    addUp(schedule);
    return m_cost;
}

bool CostModel::findTiles(const Schedule& schedule)
{
    for (const Dimension dimension : allDimensions) {
        std::int64_t extent = 1;
        for (std::size_t level = 0; level < m_levels.size(); ++level) {
            extent = saturatingProduct(extent, schedule[level].spatial[dimension]);
            extent = saturatingProduct(extent, schedule[level].temporal[dimension]);
            m_levels[level].tile[dimension] = extent;
        }
        const std::int64_t size = m_problem.sizes[dimension];
        if (extent == size) {
            continue;
        }
        if (!contains(schedule.back().uneven, dimension) || extent < size || extent >= 2 * size) {
            m_cost.violation = {.cause = Cause::Factors, .dimension = dimension, .needed = extent, .limit = size};
            return false;
        }
        for (LevelState& state : m_levels) {
            state.tile[dimension] = std::min(state.tile[dimension], size);
        }
    }
    return true;
}

bool CostModel::checkResources(const Schedule& schedule)
{
    // The innermost violation is the one to report, so each found on the way down replaces the last.
    std::int64_t x = 1;
    std::int64_t y = 1;
    std::int64_t outputs = m_problem.tileWords(Outputs, m_problem.sizes);
    const auto note = [&](const Violation& violation) {
        if (violation.cause != Cause::None) {
            m_cost.violation = violation;
        }
    };
    for (std::size_t level = m_levels.size(); level-- > 0;) {
        const LevelSchedule& loops = schedule[level];
        LevelState& state = m_levels[level];
        LevelCost& cost = m_cost.levels[level];
        cost.instances = x * y;
        state.outputs = outputs;
        std::int64_t words = 0;
        for (const Tensor tensor : allTensors) {
            cost.tensors[tensor] = {.tile = contains(loops.kept, tensor) ? m_problem.tileWords(tensor, state.tile) : 0};
            words += cost.tensors[tensor].tile;
        }
        if (m_packsValues) {
            words = m_architecture.levels[level].packedWords(m_problem, loops.kept, state.tile);
        }
        if (words > state.capacity) {
            note({.cause = Cause::Capacity, .level = level, .needed = words, .limit = state.capacity});
        }
        state.children = volume(loops.spatial);
        if (state.children > 1) {
            const std::int64_t spreadY = loops.alongY == 0 ? 1 : loops.spatialY();
            state.spreadX = loops.alongY == 0 ? state.children : loops.spatialX();
            if (state.spreadX > state.fanOut.x || spreadY > state.fanOut.y) {
                m_cost.overrunLevel = level;
            }
            x *= state.spreadX;
            y *= spreadY;
            outputs /= m_problem.tileWords(Outputs, loops.spatial);
        }
        if (m_cost.overrunLevel) { // or else every mesh is large enough
            note(checkMesh(m_architecture.childOf(level), level == 0 ? std::nullopt : std::optional(level - 1), x, y));
        }
    }
    m_cost.macUnits = x * y;
    return m_cost.isValid();
}

void CostModel::listLoops(const Schedule& schedule)
{
    // Which loops have factor 1 is unpredictable, so each is written, and only the count depends on it.
    std::size_t count = 0;
    for (std::size_t level = 0; level < m_levels.size(); ++level) {
        const LevelSchedule& loops = schedule[level];
        const Extents& inner = childTile(level);
        m_levels[level].firstLoop = count;
        for (const Dimension dimension : loops.order) {
            Loop& loop = m_loops[count];
            loop.dimension = dimension;
            loop.factor = loops.temporal[dimension];
            loop.step = inner[dimension] * loops.spatial[dimension];
            count += loop.factor > 1 ? 1 : 0;
        }
    }
    m_loopCount = count;
    std::int64_t passes = 1;
    for (std::size_t index = count; index-- > 0;) {
        m_loops[index].passes = passes;
        passes *= m_loops[index].factor;
    }
    m_cost.computeCycles = passes;
}

void CostModel::countWords(const Schedule& schedule, Tensor tensor)
{
    std::int64_t demand = m_cost.computeCycles; // a MAC holds nothing
    for (std::size_t level = 0; level < m_levels.size(); ++level) {
        const LevelState& state = m_levels[level];
        if (state.children > 1) {
            demand *= distinctTiles(m_problem, tensor, childTile(level), schedule[level].spatial);
        }
        if (!contains(schedule[level].kept, tensor)) {
            continue;
        }
        TensorCost& cost = m_cost.levels[level].tensors[tensor];
        const Arrivals brought = arrivals(m_problem, tensor, state.tile, cost.tile, loopsFrom(level + 1));
        const std::int64_t firstUses = tensor == Outputs ? state.outputs : 0;
        cost.reads = demand - firstUses;
        cost.updates = tensor == Outputs ? demand : 0;
        cost.fills = level + 1 == m_levels.size() ? 0 : brought.words - firstUses;
        if (brought.hasFalseReuse) {
            m_cost.falseReuseLevel = level;
        }
        demand = brought.words;
    }
}

void CostModel::countWordsWithLinks(const Schedule& schedule, Tensor tensor)
{
    auto demand = static_cast<double>(m_cost.computeCycles);
    double childDemand = 0; // on the level below, whose counts wait for what its neighbours ask of it
    for (std::size_t level = 0; level <= m_levels.size(); ++level) {
        const bool isChildKept = level == 0 || contains(schedule[level - 1].kept, tensor);
        const double children = level < m_levels.size() ? static_cast<double>(m_levels[level].children) : 1;
        const LevelSchedule single;
        const bool isSpread = children > 1;
        const LinkTraffic traffic = m_links.count(
            m_problem, {.tensor = tensor,
                        .parent = isSpread ? schedule[level] : single,
                        .tile = childTile(level),
                        .isArithmetic = level == 0,
                        .rowLength = isSpread ? std::max(m_levels[level].fanOut.x, m_levels[level].spreadX) : 1,
                        .loops = loopsFrom(level)});
        demand = isChildKept ? traffic.parentWords : demand * children * traffic.parentWords / traffic.unlinkedWords;
        if (level > 0 && isChildKept) {
            LevelCost& child = m_cost.levels[level - 1];
            TensorCost& cost = child.tensors[tensor];
            const double passedOn = traffic.linkedWords / static_cast<double>(child.instances);
            const double brought = traffic.unlinkedWords / children + passedOn;
            const std::int64_t firstUses = tensor == Outputs ? m_levels[level - 1].outputs : 0;
            cost.reads = roundedDown(childDemand + passedOn + 0.5) - firstUses;
            cost.updates = tensor == Outputs ? roundedDown(childDemand + 0.5) : 0;
            cost.fills =
                level == m_levels.size() ? 0 : roundedDown(brought + (tensor == Outputs ? 0.5 : 0)) - firstUses;
            // Links can save so much that fewer words are left than there are first uses.
            cost.reads = std::max<std::int64_t>(cost.reads, 0);
            cost.fills = std::max<std::int64_t>(cost.fills, 0);
        }
        childDemand = demand;
    }
}

void CostModel::countUnevenWords(const Schedule& schedule)
{
    m_uneven.load(m_problem, schedule);
    m_cost.computeCycles = m_uneven.steps();
    std::int64_t instances = 1;
    for (std::size_t level = m_levels.size(); level-- > 0;) {
        m_cost.levels[level].instances = instances;
        for (const Tensor tensor : tensorsIn(schedule[level].kept & m_problem.tensors())) {
            const TensorCost all = m_uneven.count(level, tensor, UnevenCounter::Among::AllInstances);
            m_cost.levels[level].tensors[tensor] = {all.tile, ceilDiv(all.reads, instances),
                                                    ceilDiv(all.fills, instances), ceilDiv(all.updates, instances)};
        }
        instances = m_levels[level].children > 1 ? m_uneven.instancesBelow(level) : instances;
    }
    m_cost.macUnits = instances;
}

std::pair<std::int64_t, std::int64_t> CostModel::busiestReadsAndWrites(std::size_t level, Mask kept)
{
    const Level& hardware = m_architecture.levels[level];
    std::int64_t reads = 0;
    std::int64_t writes = 0;
    for (const Tensor tensor : tensorsIn(kept & m_problem.tensors())) {
        const TensorCost values = m_uneven.count(level, tensor, UnevenCounter::Among::FirstInstance);
        reads += hardware.wordsOf(tensor, values.reads);
        writes += hardware.wordsOf(tensor, values.fills) + hardware.wordsOf(tensor, values.updates);
    }
    return {reads, writes};
}

void CostModel::packValues()
{
    for (std::size_t level = 0; m_packsValues && level < m_levels.size(); ++level) {
        for (const Tensor tensor : allTensors) {
            TensorCost& cost = m_cost.levels[level].tensors[tensor];
            for (std::int64_t* count : {&cost.tile, &cost.reads, &cost.fills, &cost.updates}) {
                *count = m_architecture.levels[level].wordsOf(tensor, *count);
            }
        }
    }
}

void CostModel::addUp(const Schedule& schedule)
{
    double standbyPj = m_standbyPj;
    m_cost.cycles = m_cost.computeCycles;
    m_cost.limitingLevel.reset();
    m_cost.energyPj = static_cast<double>(m_problem.macs()) * m_architecture.arithmetic.energyPj;
    for (std::size_t level = 0; level < m_levels.size(); ++level) {
        const Level& hardware = m_architecture.levels[level];
        LevelCost& cost = m_cost.levels[level];
        const int shift = m_levels[level].blockShift;
        const auto blocks = [&](std::int64_t words) {
            return static_cast<double>(shift >= 0 ? (words + hardware.blockSize - 1) >> shift
                                                  : ceilDiv(words, hardware.blockSize));
        };
        const AccessPrices& prices = m_levels[level].prices;
        // As in Timeloop, the instances in use are spread over all clusters.
        const auto payers = static_cast<double>(std::min(cost.instances, m_levels[level].clusters));
        if (hardware.gatedLeakPj > 0 && (schedule[level].kept & m_problem.tensors()) != 0) {
            standbyPj += hardware.gatedLeakPj * static_cast<double>(cost.instances);
        }
        std::int64_t reads = 0;
        std::int64_t writes = 0;
        for (const Tensor tensor : tensorsIn(schedule[level].kept)) {
            const TensorCost& words = cost.tensors[tensor];
            m_cost.energyPj += payers * (blocks(words.reads) * prices.readPj + blocks(words.fills) * prices.fillPj +
                                         blocks(words.updates) * prices.updatePj);
            reads += words.reads;
            writes += words.fills + words.updates;
        }
        if (isUneven(schedule) && cost.instances > 1 && hardware.hasBandwidthLimit()) {
            std::tie(reads, writes) = busiestReadsAndWrites(level, schedule[level].kept);
        }
        cost.transferCycles =
            roundedUp(m_dram && level + 1 == m_levels.size()
                          ? deviceCycles(schedule)
                          : hardware.transferCycles(static_cast<double>(reads), static_cast<double>(writes)));
        if (cost.transferCycles > m_cost.cycles) {
            m_cost.cycles = cost.transferCycles;
            m_cost.limitingLevel = level;
        }
    }
    m_cost.energyPj += standbyPj * static_cast<double>(m_cost.cycles);
}

double CostModel::deviceCycles(const Schedule& schedule)
{
    double words = 0;
    for (const Tensor tensor : tensorsIn(m_problem.tensors())) {
        // The listed loops give the same fetch sooner, but an uneven schedule has none.
        const Slowdown slowdown =
            isUneven(schedule)
                ? m_dram->slowdown(schedule, tensor)
                : m_dram->slowdown(tensor, loopsFrom(levelsUpToChild(schedule, m_levels.size() - 1, tensor)));
        words += slowdown.wordsFor(m_cost.levels.back().tensors[tensor]);
    }
    return words / m_architecture.levels.back().sharedBandwidth;
}

double accessEnergyPj(const Level& level, const LevelCost& cost, Tensor tensor, const AccessPrices& prices)
{
    const auto blocks = [&](std::int64_t words) { return static_cast<double>(ceilDiv(words, level.blockSize)); };
    const TensorCost& words = cost.tensors[tensor];
    return static_cast<double>(std::min(cost.instances, level.clusters())) *
           (blocks(words.reads) * prices.readPj + blocks(words.fills) * prices.fillPj +
            blocks(words.updates) * prices.updatePj);
}

double standbyPjOf(const Architecture& architecture, const Problem& problem, const Schedule& schedule, const Cost& cost)
{
    double pj = architecture.standbyPj();
    for (std::size_t level = 0; level < schedule.size(); ++level) {
        if ((schedule[level].kept & problem.tensors()) != 0) {
            pj += architecture.levels[level].gatedLeakPj * static_cast<double>(cost.levels[level].instances);
        }
    }
    return pj;
}

} // namespace accelscope::spatial
