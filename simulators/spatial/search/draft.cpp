#include "simulators/spatial/search/draft.h"

#include "simulators/spatial/sparsity/sparse_model.h"

#include <algorithm>
#include <span>

namespace accelscope::spatial {
namespace {

/// Takes the first of the dimension's primes that is left and fits.
bool placeOnePrime(const SearchSpace& space, Draft& draft, Slot slot, Dimension dimension)
{
    if (!draft.isOpen(slot, dimension)) {
        return false;
    }
    for (const std::int64_t prime : space.freePrimes(dimension)) {
        if (draft.left(dimension) % prime == 0 && draft.fits(slot, dimension, prime)) {
            draft.place(slot, dimension, prime);
            return true;
        }
    }
    return false;
}

void fillInTurns(const SearchSpace& space, Draft& draft, Slot slot, Mask dimensions)
{
    for (bool hasGrown = true; hasGrown;) {
        hasGrown = false;
        for (const Dimension dimension : {C, K, R, S, P, Q, N, G}) {
            hasGrown = (contains(dimensions, dimension) && placeOnePrime(space, draft, slot, dimension)) || hasGrown;
        }
    }
}

/// Fills the buffers from the inside out. The outermost buffer of a `stationary` tensor fetches each word as seldom as
/// it can: above that buffer, the loops that reuse the tensor go inside all others.
Schedule fillBuffers(const SearchSpace& space, Draft draft, std::optional<Tensor> stationary)
{
    constexpr std::array<Dimension, tensorCount> reusingLoop{P, K, C};
    std::size_t holder = 0;
    for (std::size_t level = 0; stationary && level + 1 < space.levelCount(); ++level) {
        if (contains(draft.schedule()[level].kept, *stationary)) {
            holder = level;
        }
    }
    for (std::size_t level = 0; level < space.levelCount(); ++level) {
        // A loop that none of the level's tensors uses would fit whole, and crowd the levels above.
        const Mask used = dimensionsOf(draft.schedule()[level].kept);
        const bool isAbove = stationary && level > holder;
        fillInTurns(space, draft, {level, false}, isAbove ? used & unusedDimensions[*stationary] : used);
        draft.leadWithItsKind(level, reusingLoop[isAbove ? *stationary : Outputs]);
    }
    return draft.finish();
}

/// Tries the dimension's open slots of one kind, from a random one on.
bool placeAnywhere(const SearchSpace& space, Draft& draft, Dimension dimension, std::int64_t prime, bool isSpatial,
                   Random& random)
{
    const std::vector<Slot>& slots = space.freeSlots(dimension);
    const std::size_t first = random.below(slots.size());
    for (std::size_t offset = 0; offset < slots.size(); ++offset) {
        const Slot slot = slots[(first + offset) % slots.size()];
        if (slot.isSpatial != isSpatial) {
            continue;
        }
        if (slot == space.home(dimension)) {
            return factorsAt(draft.schedule(), slot)[dimension] <= space.rule(slot).most[dimension];
        }
        if (draft.fits(slot, dimension, prime)) {
            draft.place(slot, dimension, prime);
            return true;
        }
    }
    return false;
}

} // namespace

Draft::Draft(const SearchSpace& space) : m_space(space), m_tiles(space.levelCount())
{
    reset();
}

void Draft::reset()
{
    m_schedule = m_space.start();
    Extents tile = unitExtents;
    for (std::size_t level = 0; level < m_schedule.size(); ++level) {
        multiplyBy(tile, m_schedule[level].spatial);
        multiplyBy(tile, m_schedule[level].temporal);
        m_tiles[level] = tile;
    }
    m_left = m_space.freeSizes();
}

bool Draft::isOpen(Slot slot, Dimension dimension) const
{
    return m_space.isFree(slot, dimension) && slot != m_space.home(dimension);
}

bool Draft::fits(Slot slot, Dimension dimension, std::int64_t factor) const
{
    if (factorsAt(m_schedule, slot)[dimension] * factor > m_space.rule(slot).most[dimension]) {
        return false;
    }
    if (slot.isSpatial) {
        Extents spatial = m_schedule[slot.level].spatial;
        spatial[dimension] *= factor;
        if (!m_space.layOut(slot.level, spatial)) {
            return false;
        }
    }
    for (std::size_t level = slot.level; level < m_space.home(dimension).level; ++level) {
        Extents tile = m_tiles[level];
        tile[dimension] *= factor;
        if (m_space.keptWords(level, m_schedule[level].kept, tile) > m_space.capacity(level)) {
            return false;
        }
    }
    return true;
}

void Draft::place(Slot slot, Dimension dimension, std::int64_t factor)
{
    const Slot home = m_space.home(dimension);
    m_left[dimension] /= factor;
    factorsAt(m_schedule, home)[dimension] = m_left[dimension];
    factorsAt(m_schedule, slot)[dimension] *= factor;
    for (std::size_t level = slot.level; level < home.level; ++level) {
        m_tiles[level][dimension] *= factor;
    }
}

bool Draft::canKeep(std::size_t level, Tensor tensor) const
{
    return contains(m_space.optionalTensors(level), tensor) &&
           m_space.keptWords(level, m_schedule[level].kept | bit(tensor), m_tiles[level]) <= m_space.capacity(level);
}

void Draft::keepAllThatFit()
{
    for (std::size_t level = 0; level < m_schedule.size(); ++level) {
        for (const Tensor tensor : allTensors) {
            if (canKeep(level, tensor)) {
                keep(level, tensor);
            }
        }
    }
}

void Draft::shuffleOrder(std::size_t level, Random& random)
{
    std::span<Dimension> free = std::span(m_schedule[level].order).subspan(m_space.rules(level).innermost.size());
    random.shuffle(free);
}

bool Draft::reorderAwayFalseReuse()
{
    for (std::size_t level = 1; level < m_schedule.size(); ++level) {
        const LoopOrder original = m_schedule[level].order;
        for (const Dimension dimension : original) {
            if (m_schedule[level].temporal[dimension] == 1) {
                continue;
            }
            lead(level, dimension);
            if (!m_space.hasFalseReuse(m_schedule)) {
                return true;
            }
            m_schedule[level].order = original;
        }
    }
    return false;
}

const Schedule& Draft::finish()
{
    // Once the loops above a buffer all lie at one level, some order of them is free of false reuse.
    for (std::size_t level = m_schedule.size() - 1;
         m_space.hasFalseReuse(m_schedule) && !reorderAwayFalseReuse() && level-- > 0;) {
        for (const Dimension dimension : allDimensions) {
            if (isOpen({level, false}, dimension)) {
                moveFactor(m_schedule, dimension, m_schedule[level].temporal[dimension], {level, false},
                           m_space.home(dimension));
            }
        }
    }
    (void)m_space.findOverflow(m_schedule);
    return m_schedule;
}

const Schedule& Draft::finish(Schedule schedule)
{
    m_schedule = std::move(schedule);
    return finish();
}

Schedule greedySchedule(const SearchSpace& space)
{
    Draft draft(space);
    draft.keepAllThatFit();
    for (std::size_t level = 0; level < space.levelCount(); ++level) {
        for (const Dimension dimension : {C, K, P, Q, N, G, R, S}) {
            fillInTurns(space, draft, {level, true}, bit(dimension));
        }
    }
    SparseModel model(space.architecture(), space.problem(), space.sparsity());
    Schedule best;
    double bestEdp = 0;
    for (const std::optional<Tensor> stationary : {std::optional<Tensor>(), {Weights}, {Inputs}, {Outputs}}) {
        Schedule schedule = fillBuffers(space, draft, stationary);
        const Cost& cost = model.evaluate(schedule);
        const double edp = cost.isBuildable() ? static_cast<double>(cost.cycles) * cost.energyPj
                                              : std::numeric_limits<double>::infinity();
        if (best.empty() || edp < bestEdp) {
            best = std::move(schedule);
            bestEdp = edp;
        }
    }
    return best;
}

const Schedule& randomSchedule(const SearchSpace& space, Draft& draft, Random& random)
{
    constexpr double spatialFirst = 0.9;
    constexpr double keptShare = 0.75;
    draft.reset();
    for (std::size_t level = 0; level < space.levelCount(); ++level) {
        for (const Tensor tensor : allTensors) {
            if (draft.canKeep(level, tensor) && random.chance(keptShare)) {
                draft.keep(level, tensor);
            }
        }
        draft.shuffleOrder(level, random);
    }
    constexpr std::size_t mostPrimes = 64; // a layer has fewer than 2^64 MACs
    std::array<std::pair<Dimension, std::int64_t>, mostPrimes> storage{};
    std::size_t count = 0;
    for (const Dimension dimension : allDimensions) {
        for (const std::int64_t prime : space.freePrimes(dimension)) {
            storage[count++] = {dimension, prime};
        }
    }
    std::span primes(storage.data(), count);
    random.shuffle(primes);
    for (const auto& [dimension, prime] : primes) {
        if (!(random.chance(spatialFirst) && placeAnywhere(space, draft, dimension, prime, true, random))) {
            placeAnywhere(space, draft, dimension, prime, false, random);
        }
    }
    return draft.finish();
}

} // namespace accelscope::spatial
