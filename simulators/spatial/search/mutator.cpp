#include "simulators/spatial/search/mutator.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

constexpr int usualRepairs = 4;

} // namespace

Mutator::Mutator(const SearchSpace& space, Random& random)
    : m_space(space), m_random(random), m_optional(space.optionalBypasses())
{
    for (const Dimension dimension : allDimensions) {
        if (space.freeSlots(dimension).size() > 1) {
            m_movable.insert(m_movable.end(), space.freePrimes(dimension).size(), dimension);
        }
    }
    for (std::size_t level = 0; level < space.levelCount(); ++level) {
        if (space.fanOut(level).total() > 1) {
            m_spreadLevels.push_back(level);
        }
    }
}

template <typename IsWanted>
std::optional<Mutator::PlacedFactor> Mutator::pickFactor(const Schedule& schedule, Mask dimensions,
                                                         const IsWanted& isWanted)
{
    m_candidates.clear();
    for (const Dimension dimension : dimensionsIn(dimensions)) {
        if (m_space.freePrimes(dimension).empty()) {
            continue;
        }
        for (const Slot slot : m_space.freeSlots(dimension)) {
            if (isWanted(slot) && factorsAt(schedule, slot)[dimension] > 1) {
                m_candidates.push_back({dimension, slot});
            }
        }
    }
    return m_candidates.empty() ? std::nullopt : std::optional(m_candidates[m_random.below(m_candidates.size())]);
}

template <typename IsWanted>
std::optional<Slot> Mutator::pickSlot(Dimension dimension, const IsWanted& isWanted)
{
    const std::vector<Slot>& slots = m_space.freeSlots(dimension);
    const auto count = static_cast<std::uint64_t>(std::ranges::count_if(slots, isWanted));
    std::uint64_t skipped = count == 0 ? 0 : m_random.below(count);
    for (const Slot slot : slots) {
        if (isWanted(slot) && skipped-- == 0) {
            return slot;
        }
    }
    return std::nullopt;
}

std::int64_t Mutator::pickPrime(const Schedule& schedule, PlacedFactor placed)
{
    const std::vector<std::int64_t>& primes = m_space.freePrimes(placed.dimension);
    const std::int64_t factor = factorsAt(schedule, placed.slot)[placed.dimension];
    std::size_t index = m_random.below(primes.size());
    while (factor % primes[index] != 0) {
        index = index + 1 == primes.size() ? 0 : index + 1;
    }
    return primes[index];
}

void Mutator::move(Schedule& schedule, PlacedFactor from, std::int64_t factor, Slot to)
{
    // A new loop most often belongs at an end: innermost to add reuse, or outermost to disturb none.
    LoopOrder& order = schedule[to.level].order;
    const std::size_t firstFree = m_space.rules(to.level).innermost.size();
    const std::size_t position = positionIn(order, from.dimension);
    if (!to.isSpatial && schedule[to.level].temporal[from.dimension] == 1 && position >= firstFree) {
        const std::uint64_t choice = m_random.below(3);
        if (choice < 2) {
            moveLoop(order, position, choice == 0 ? firstFree : dimensionCount - 1);
        }
    }
    moveFactor(schedule, from.dimension, factor, from.slot, to);
}

bool Mutator::mutate(Schedule& schedule)
{
    if (!m_optional.empty() && m_random.chance(0.08)) {
        return toggleBypass(schedule);
    }
    const double draw = m_random.uniform();
    if (draw < 0.15 || m_movable.empty()) {
        return reorder(schedule);
    }
    if (draw < 0.3 && !m_spreadLevels.empty()) {
        return unrollAnew(schedule);
    }
    return draw < 0.55 ? exchangeFactors(schedule) : shiftFactor(schedule);
}

bool Mutator::shiftFactor(Schedule& schedule)
{
    const Dimension dimension = m_movable[m_random.below(m_movable.size())];
    const PlacedFactor from = pickFactor(schedule, bit(dimension), [](Slot) { return true; }).value_or(PlacedFactor());
    const Slot to = pickSlot(dimension, [&](Slot slot) { return slot != from.slot; }).value_or(Slot());
    const std::int64_t factor =
        m_random.chance(0.3) ? factorsAt(schedule, from.slot)[dimension] : pickPrime(schedule, from);
    move(schedule, from, factor, to);
    if (from.slot.isSpatial && m_random.chance(0.8)) {
        fillFanOut(schedule, from.slot.level, ~bit(dimension));
    }
    return repair(schedule, usualRepairs, bit(dimension));
}

bool Mutator::exchangeFactors(Schedule& schedule)
{
    const auto anywhere = [](Slot) { return true; };
    const PlacedFactor first = pickFactor(schedule, everyDimension, anywhere).value_or(PlacedFactor());
    const std::optional<PlacedFactor> second =
        pickFactor(schedule, ~bit(first.dimension), [&](Slot slot) { return slot != first.slot; });
    if (!second || !m_space.isFree(second->slot, first.dimension) || !m_space.isFree(first.slot, second->dimension)) {
        return false;
    }
    const bool isWhole = m_random.chance(0.3);
    const std::int64_t there = isWhole ? factorsAt(schedule, first.slot)[first.dimension] : pickPrime(schedule, first);
    const std::int64_t back =
        isWhole ? factorsAt(schedule, second->slot)[second->dimension] : pickPrime(schedule, *second);
    move(schedule, first, there, second->slot);
    move(schedule, *second, back, first.slot);
    return repair(schedule, usualRepairs);
}

bool Mutator::unrollAnew(Schedule& schedule)
{
    const Slot array{.level = m_spreadLevels[m_random.below(m_spreadLevels.size())], .isSpatial = true};
    for (std::uint64_t count = 1 + m_random.below(3); count > 0; --count) {
        const std::optional<PlacedFactor> placed =
            pickFactor(schedule, everyDimension, [&](Slot slot) { return slot == array; });
        const std::optional<Slot> to =
            placed ? pickSlot(placed->dimension, [](Slot slot) { return !slot.isSpatial; }) : std::nullopt;
        if (placed && to) {
            move(schedule, *placed, factorsAt(schedule, array)[placed->dimension], *to);
        }
    }
    fillFanOut(schedule, array.level, everyDimension);
    return repair(schedule, 2 * usualRepairs);
}

void Mutator::fillFanOut(Schedule& schedule, std::size_t level, Mask dimensions)
{
    const Slot array{.level = level, .isSpatial = true};
    Extents& spatial = schedule[level].spatial;
    for (int misses = 0; misses < 4 && 2 * volume(spatial) <= m_space.fanOut(level).total();) {
        const std::optional<PlacedFactor> placed =
            pickFactor(schedule, dimensions & m_space.spreadable(level), [](Slot slot) { return !slot.isSpatial; });
        if (!placed) {
            return;
        }
        const std::int64_t prime = pickPrime(schedule, *placed);
        Extents larger = spatial;
        larger[placed->dimension] *= prime;
        if (m_space.isFree(array, placed->dimension) && m_space.layOut(level, larger)) {
            move(schedule, *placed, prime, array);
        } else {
            ++misses;
        }
    }
}

bool Mutator::reorder(Schedule& schedule)
{
    // The innermost level's order changes nothing.
    const std::size_t level = schedule.size() == 1 ? 0 : 1 + m_random.below(schedule.size() - 1);
    LevelSchedule& loops = schedule[level];
    const std::size_t firstFree = m_space.rules(level).innermost.size();
    std::array<std::size_t, dimensionCount> positions{};
    std::size_t count = 0;
    for (std::size_t position = firstFree; position < dimensionCount; ++position) {
        positions[count] = position;
        count += loops.temporal[loops.order[position]] > 1 ? 1 : 0;
    }
    if (count < 2) {
        return false;
    }
    const Dimension leader = loops.order[positions[1 + m_random.below(count - 1)]];
    if (m_random.chance(0.3)) {
        moveLoop(loops.order, positionIn(loops.order, leader), positions[m_random.below(count)]);
    } else {
        m_space.leadWithItsKind(schedule, level, leader);
    }
    return true;
}

bool Mutator::toggleBypass(Schedule& schedule)
{
    const auto [level, tensor] = m_optional[m_random.below(m_optional.size())];
    schedule[level].kept ^= bit(tensor);
    return repair(schedule, 3 * usualRepairs);
}

bool Mutator::repair(Schedule& schedule, int moves, Mask spared)
{
    for (;; --moves) {
        const std::optional<Slot> overflow = m_space.findOverflow(schedule);
        if (!overflow) {
            return true;
        }
        if (moves == 0 || !relieveOverflow(schedule, *overflow, spared)) {
            return false;
        }
    }
}

bool Mutator::relieveOverflow(Schedule& schedule, Slot overflow, Mask spared)
{
    Mask tooLarge = 0;
    for (const Dimension dimension : allDimensions) {
        tooLarge |=
            factorsAt(schedule, overflow)[dimension] > m_space.rule(overflow).most[dimension] ? bit(dimension) : 0;
    }
    // A fan-out or a limit is relieved by taking a factor out of the slot, and a buffer by lifting one above it.
    const bool isOfSlot = overflow.isSpatial || tooLarge != 0;
    const std::optional<PlacedFactor> placed =
        isOfSlot ? pickFactor(schedule, tooLarge != 0 ? tooLarge : ~spared, [&](Slot slot) { return slot == overflow; })
                 : pickFactor(schedule, dimensionsOf(schedule[overflow.level].kept) & ~spared,
                              [&](Slot slot) { return slot.level <= overflow.level && !slot.isSpatial; });
    if (!placed) {
        return false;
    }
    const std::size_t highest = !isOfSlot && m_random.chance(0.5) ? overflow.level + 1 : schedule.size();
    std::optional<Slot> to = pickSlot(placed->dimension, [&](Slot slot) {
        return !slot.isSpatial && slot != overflow &&
               (isOfSlot || (slot.level > overflow.level && slot.level <= highest));
    });
    if (!to) {
        to = pickSlot(placed->dimension,
                      [&](Slot slot) { return isOfSlot ? slot != overflow : slot.level > overflow.level; });
    }
    if (to) {
        move(schedule, *placed, pickPrime(schedule, *placed), *to);
    }
    return to.has_value();
}

} // namespace accelscope::spatial
