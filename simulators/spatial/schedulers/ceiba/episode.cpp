#include "simulators/spatial/schedulers/ceiba/episode.h"

#include <algorithm>
#include <bit>
#include <set>

namespace accelscope::spatial::ceiba {
namespace {

/// Of a level's steps, and of its loops from the innermost. The authors have no groups.
constexpr LoopOrder stepOrder{R, S, P, Q, N, G, K, C};
constexpr Mask filterDimensions = bit(R) | bit(S);
constexpr Mask outputDimensions = bit(P) | bit(Q);

int twosWithin(std::int64_t count)
{
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count))) - 1;
}

std::int64_t power(std::int64_t prime, int exponent)
{
    std::int64_t product = 1;
    for (; exponent > 0; --exponent) {
        product *= prime;
    }
    return product;
}

} // namespace

Episode::Episode(const SearchSpace& space) : m_blank(space)
{
    m_blank.keepAllThatFit();
    for (std::size_t level = 0; level < space.levelCount(); ++level) {
        std::for_each(stepOrder.rbegin(), stepOrder.rend(), [&](Dimension loop) { m_blank.lead(level, loop); });
        const FanOut fanOut = space.fanOut(level);
        const std::int64_t free = std::max<std::int64_t>(1, fanOut.total() / volume(space.start()[level].spatial));
        m_fanOuts.push_back(std::min(twosWithin(fanOut.x) + twosWithin(fanOut.y), twosWithin(free)));
    }
    countPrimes(space);
    planSteps(space);
    restart();
}

void Episode::countPrimes(const SearchSpace& space)
{
    std::set<std::int64_t> primes{2};
    for (const Dimension dimension : allDimensions) {
        primes.insert(space.freePrimes(dimension).begin(), space.freePrimes(dimension).end());
    }
    for (const std::int64_t prime : primes) {
        m_primes.push_back(prime);
        Exponents& exponents = m_whole.emplace_back();
        for (const Dimension dimension : allDimensions) {
            exponents[dimension] = static_cast<int>(std::ranges::count(space.freePrimes(dimension), prime));
        }
    }
}

void Episode::planSteps(const SearchSpace& space)
{
    std::vector<std::size_t> levels;
    for (std::size_t level = 0; level < space.levelCount(); ++level) {
        if (space.fanOut(level).total() > 1) {
            levels.push_back(level);
        }
    }
    // The outermost fan-out is the array. If a buffer inside it fans out too, the machine has lanes, as Simba has.
    const std::size_t array = levels.empty() ? 0 : levels.back();
    const bool hasLanes = std::ranges::any_of(levels, [&](std::size_t level) {
        return level < array && (m_blank.schedule()[level].kept & space.problem().tensors()) != 0;
    });
    if (hasLanes) {
        std::ranges::rotate(levels, levels.end() - 1);
    }
    for (std::size_t level = 0; level + 1 < space.levelCount(); ++level) {
        if (space.fanOut(level).total() == 1) {
            levels.push_back(level);
        }
    }
    for (std::size_t visit = 0; visit < levels.size(); ++visit) {
        const std::size_t level = levels[visit];
        const bool isInsideArray = hasLanes && level < array;
        Step step{.level = level,
                  .spreaders = everyDimension & ~filterDimensions & ~(isInsideArray ? outputDimensions : 0),
                  .sideTwos = twosWithin(std::max(space.fanOut(level).x, space.fanOut(level).y)),
                  .outputsReserve = hasLanes && level == array ? static_cast<int>(levels.size()) : 0};
        step.reservoir = isInsideArray ? step.spreaders : everyDimension;
        for (std::size_t later = visit + 1; later < levels.size(); ++later) {
            step.laterFanOuts += m_fanOuts[levels[later]];
        }
        addSteps(space, step);
    }
}

void Episode::addSteps(const SearchSpace& space, Step step)
{
    for (const Dimension dimension : allDimensions) {
        if (!m_blank.isOpen({step.level, true}, dimension)) {
            step.spreaders &= ~bit(dimension);
        }
    }
    step.later = everyDimension;
    for (const Dimension dimension : stepOrder) {
        step.dimension = dimension;
        step.later &= ~bit(dimension);
        step.isSpatialOpen = m_blank.isOpen({step.level, true}, dimension);
        step.isTemporalOpen = m_blank.isOpen({step.level, false}, dimension);
        if (dimension != G || space.problem().sizes[G] > 1) {
            m_steps.push_back(step);
        }
    }
}

void Episode::restart()
{
    m_draft.emplace(m_blank);
    m_left = m_whole;
    m_room = m_fanOuts;
    m_taken.clear();
    m_step = 0;
    m_entry = 0;
}

/// The part of the fan-out that the level's later dimensions could not fill.
int Episode::unfilledByLater(const Step& step) const
{
    int twos = m_room[step.level];
    for (const Dimension dimension : dimensionsIn(step.later & step.spreaders)) {
        twos -= std::min(left(dimension, 0), step.sideTwos);
    }
    return twos;
}

/// The twos that the unfilled fan-outs do not need, as they were before the step's spatial entry.
int Episode::spareTwos(const Step& step) const
{
    const auto twosOf = [&](Mask dimensions) {
        int twos = contains(dimensions, step.dimension) ? base() : 0;
        for (const Dimension dimension : dimensionsIn(dimensions)) {
            twos += left(dimension, 0);
        }
        return twos;
    };
    return twosOf(step.reservoir) - (m_room[step.level] + base()) - step.laterFanOuts -
           step.outputsReserve * twosOf(outputDimensions);
}

int Episode::bounded(const Step& step, int wish, Bounds bounds) const
{
    const bool isSpatial = m_entry == spatialEntry;
    if (!(isSpatial ? step.isSpatialOpen : step.isTemporalOpen)) {
        return base();
    }
    const std::size_t prime = primeOf(m_entry);
    if (isSpatial && bounds == Bounds::Both) {
        wish = std::max(wish, unfilledByLater(step));
    }
    int added = std::min(std::min(wish, mostExponent) - base(), left(step.dimension, prime));
    if (bounds != Bounds::None && added > 0) {
        if (isSpatial) {
            added = contains(step.spreaders, step.dimension) ? std::min(added, m_room[step.level]) : 0;
        } else if (m_entry == twosEntry && bounds == Bounds::Both) {
            added = std::min(added, spareTwos(step));
        }
        while (added > 0 && !m_draft->fits({step.level, isSpatial}, step.dimension, power(m_primes[prime], added))) {
            --added;
        }
    }
    return base() + std::max(added, 0);
}

void Episode::take(int exponent)
{
    if (const int added = exponent - base(); added > 0) {
        const Step& step = m_steps[m_step];
        const bool isSpatial = m_entry == spatialEntry;
        m_draft->place({step.level, isSpatial}, step.dimension, power(m_primes[primeOf(m_entry)], added));
        m_left[primeOf(m_entry)][step.dimension] -= added;
        m_room[step.level] -= isSpatial ? added : 0;
    }
    m_taken.push_back(exponent);
    if (++m_entry == entryCount()) {
        m_entry = 0;
        ++m_step;
    }
}

} // namespace accelscope::spatial::ceiba
