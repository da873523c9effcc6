#pragma once

#include "core/base/random.h"
#include "simulators/spatial/search/search_space.h"

namespace accelscope::spatial {

/// A schedule under construction. It begins as SearchSpace::start(), and factors move from their homes to inner slots,
/// so that it is complete at every moment. Tiles only grow, so what does not fit now never will.
class Draft {
public:
    explicit Draft(const SearchSpace& space);

    void reset();

    [[nodiscard]] const Schedule& schedule() const { return m_schedule; }
    [[nodiscard]] const Extents& tile(std::size_t level) const { return m_tiles[level]; }
    /// Returns the factor that is still in the dimension's home slot.
    [[nodiscard]] std::int64_t left(Dimension dimension) const { return m_left[dimension]; }
    /// Whether the slot is free for the dimension, and not its home.
    [[nodiscard]] bool isOpen(Slot slot, Dimension dimension) const;

    /// Whether an open slot's factor can be multiplied by `factor` within every fan-out, limit and capacity.
    [[nodiscard]] bool fits(Slot slot, Dimension dimension, std::int64_t factor) const;
    /// `factor` must divide left().
    void place(Slot slot, Dimension dimension, std::int64_t factor);

    [[nodiscard]] bool canKeep(std::size_t level, Tensor tensor) const;
    void keep(std::size_t level, Tensor tensor) { m_schedule[level].kept |= bit(tensor); }
    void keepAllThatFit();

    void lead(std::size_t level, Dimension dimension) { m_space.lead(m_schedule, level, dimension); }
    void leadWithItsKind(std::size_t level, Dimension dimension)
    {
        m_space.leadWithItsKind(m_schedule, level, dimension);
    }
    void shuffleOrder(std::size_t level, Random& random);

    /// Lays out the spatial loops, and reorders or lifts loops until no false reuse is left. Unless the constraints
    /// limit the outermost level, the schedule is then buildable, provided that all that was placed and kept did fit.
    const Schedule& finish();
    /// Does the same to a schedule that was made elsewhere. The draft must be reset before it is built on again.
    const Schedule& finish(Schedule schedule);

private:
    [[nodiscard]] bool reorderAwayFalseReuse();

    const SearchSpace& m_space;
    Schedule m_schedule;
    std::vector<Extents> m_tiles;
    Extents m_left = unitExtents;
};

/// Keeps what can be kept, unrolls each dimension as far as it goes, and fills the buffers from the inside out. It
/// fills them in four ways, three of which keep one tensor stationary, and returns the one with the least EDP.
[[nodiscard]] Schedule greedySchedule(const SearchSpace& space);

/// Gives the prime factors, in random order, to random slots that have room. It tries the spatial ones first.
const Schedule& randomSchedule(const SearchSpace& space, Draft& draft, Random& random);

} // namespace accelscope::spatial
