#include "simulators/spatial/schedulers/cosa/program.h"

#include "core/base/portable_math.h"
#include "simulators/spatial/search/draft.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace accelscope::spatial::cosa {
namespace {

/// CoSA takes the inputs as independent of the filter.
constexpr std::array<Mask, tensorCount> relevantDimensions{bit(R) | bit(S) | bit(C) | bit(K) | bit(G),
                                                           bit(P) | bit(Q) | bit(C) | bit(N) | bit(G),
                                                           bit(P) | bit(Q) | bit(K) | bit(N) | bit(G)};

/// CoSA has no meshes. Of one with two sides, the dimensions that are summed over take Y.
Mask dimensionsAlongY(const SearchSpace& space, std::size_t level)
{
    const FanOut fanOut = space.fanOut(level);
    const LevelConstraints& rules = space.rules(level);
    const Mask wanted = fanOut.x > 1 ? unusedDimensions[Outputs] | ~rules.mayLieAlongX : everyDimension;
    const Extents& fixed = space.start()[level].spatial;
    return ((fanOut.y > 1 ? wanted & rules.mayLieAlongY : 0) & ~loopsOf(fixed)) |
           space.layOut(level, fixed).value_or(0);
}

Tile tileOf(const Extents& extents)
{
    Tile tile;
    std::ranges::transform(extents, tile.begin(), Factor::of);
    return tile;
}

} // namespace

Factor Factor::of(std::int64_t value)
{
    Factor factor{.value = value};
    for (const std::int64_t prime : primeFactors(value)) {
        factor.log += std::llround(portable::log(static_cast<double>(prime)) / portable::log(2) * oneBit);
        ++factor.primeCount;
    }
    return factor;
}

Program::Program(const SearchSpace& space)
    : m_space(space), m_global(space.levelCount() - 1),
      m_strides{Factor::of(space.problem().pitch[P]), Factor::of(space.problem().pitch[Q])},
      m_shares(space.levelCount())
{
    Draft draft(space);
    draft.keepAllThatFit();
    m_start = draft.schedule();
    for (std::size_t level = 0; level + 1 < space.levelCount(); ++level) {
        m_global = m_start[level].kept != 0 ? level : m_global;
    }
    for (std::size_t level = 0; level < space.levelCount(); ++level) {
        addStages(level);
        for (const Tensor tensor : tensorsIn(m_start[level].kept)) {
            m_shares[level][tensor] = shareOf(level, tensor);
        }
    }
}

void Program::addStages(std::size_t level)
{
    const Slot array{.level = level, .isSpatial = true};
    const FanOut fanOut = m_space.fanOut(level);
    const Mask alongY = dimensionsAlongY(m_space, level);
    if (fanOut.x > 1) {
        m_stages.push_back({array, false, m_space.rules(level).mayLieAlongX & ~alongY, fanOut.x, {pricingOf(array)}});
    }
    if (fanOut.y > 1) {
        m_stages.push_back({array, true, alongY, fanOut.y, {pricingOf(array)}});
    }
    const Slot loops{.level = level};
    if (level == m_global && level + 1 < m_space.levelCount()) {
        // Only an innermost run of irrelevant loops saves traffic, so no order beats the best of these three.
        m_stages.push_back(
            {.slot = loops,
             .pricings = {pricingOf(loops, {P, Q, N}), pricingOf(loops, {R, S, K}), pricingOf(loops, {R, S, C})}});
    } else {
        m_stages.push_back({.slot = loops, .pricings = {pricingOf(loops)}});
    }
}

Pricing Program::pricingOf(Slot slot, const std::vector<Dimension>& innermost) const
{
    constexpr Score computeWeight = 10 * wholeWeight;
    constexpr Score percent = wholeWeight / 100;
    const auto number = static_cast<Score>(std::min<std::size_t>(slot.level + 1, 5));
    const bool isInner = slot.level < m_global;

    Pricing pricing{.order = orderStartingWith(innermost)};
    pricing.weights.fill(slot.isSpatial ? 0 : computeWeight);
    for (const Tensor tensor : tensorsIn(m_space.problem().tensors())) {
        bool isFetched = false; // again in each turn of the loop
        for (const Dimension dimension : pricing.order) {
            const bool isRelevant = contains(relevantDimensions[tensor], dimension);
            isFetched = isFetched || isRelevant;
            Score& weight = pricing.weights[dimension];
            if (isInner) {
                weight += isRelevant ? 99 * (76 + 4 * number) : 0; // 0.99 (0.76 + 0.04 l)
            } else if (slot.isSpatial) {
                weight += 99 * percent;
            } else if (!innermost.empty()) {
                weight += isFetched ? wholeWeight : 0;
            } else {
                weight += tensor == Weights ? 101 * percent : wholeWeight;
            }
        }
    }
    return pricing;
}

double Program::shareOf(std::size_t level, Tensor tensor) const
{
    const Mask kept = m_start[level].kept;
    double share = 1.0 / std::popcount(kept);
    if (kept == (bit(Inputs) | bit(Outputs))) {
        share = tensor == Inputs ? 0.25 : 0.75;
    }
    return share * static_cast<double>(m_space.capacity(level)) /
           m_space.architecture().levels[level].wordsInValue(tensor);
}

bool Program::allows(const Stage& stage, Dimension dimension, std::int64_t factor) const
{
    if (!contains(stage.dimensions, dimension)) {
        return factor == 1;
    }
    return m_space.rule(stage.slot).allows(dimension, factor) && (!stage.slot.isSpatial || factor <= stage.children);
}

Program::Size Program::sizeOf(std::size_t level, Tensor tensor, const Tile& tile, const Filter& filter) const
{
    Size size;
    const auto multiply = [&](const Factor& factor, int times = 1) {
        for (int count = 0; count < times; ++count) {
            size.values *= static_cast<double>(factor.value);
            size.log += factor.log;
        }
    };
    for (const Dimension dimension : dimensionsIn(relevantDimensions[tensor])) {
        multiply(tile[dimension]);
    }
    for (std::size_t axis = 0; axis < 2 && tensor == Inputs; ++axis) {
        const Factor& outputs = tile[P + axis];
        multiply(m_strides[axis], m_strides[axis].value > 1 ? outputs.primeCount : 0);
        if (level < m_global && outputs.value > 1) {
            multiply({.value = 2, .log = oneBit}, filter[axis].primeCount);
        } else if (level < m_global) {
            multiply(filter[axis]);
        }
    }
    return size;
}

Score Program::scoreOf(std::size_t level, const Tile& tile, const Filter& filter) const
{
    const Mask kept = m_start[level].kept;
    if (level == m_global && (tile[R].value != filter[0].value || tile[S].value != filter[1].value)) {
        return impossible;
    }
    if (!m_hasShares) {
        Extents extents{};
        std::ranges::transform(tile, extents.begin(), &Factor::value);
        if (m_space.keptWords(level, kept, extents) > m_space.capacity(level)) {
            return impossible;
        }
    }
    Score use = 0;
    for (const Tensor tensor : tensorsIn(kept)) {
        const Size size = sizeOf(level, tensor, tile, filter);
        if (m_hasShares && size.values > m_shares[level][tensor]) {
            return impossible;
        }
        use += size.log;
    }
    constexpr Score useWeight = -wholeWeight / 10;
    return level < m_global ? use * (level == 2 ? useWeight * 101 / 100 : useWeight) : 0;
}

bool Program::tighten(const Schedule& solution)
{
    std::vector<Extents> tiles;
    Extents tile = unitExtents;
    for (const LevelSchedule& loops : solution) {
        multiplyBy(tile, loops.spatial);
        multiplyBy(tile, loops.temporal);
        tiles.push_back(tile);
    }
    const Filter filter{Factor::of(tiles[m_global][R]), Factor::of(tiles[m_global][S])};
    bool overflows = false;
    for (std::size_t level = 0; level < solution.size(); ++level) {
        if (m_space.keptWords(level, solution[level].kept, tiles[level]) > m_space.capacity(level)) {
            overflows = true;
            const auto inputs = static_cast<double>(m_space.problem().tileWords(Inputs, tiles[level]));
            m_shares[level][Inputs] =
                sizeOf(level, Inputs, tileOf(tiles[level]), filter).values * shareOf(level, Inputs) / inputs;
        }
    }
    return overflows;
}

} // namespace accelscope::spatial::cosa
