#pragma once

#include "simulators/spatial/model/architecture.h"
#include "simulators/spatial/model/constraints.h"
#include "simulators/spatial/model/schedule.h"
#include "simulators/spatial/sparsity/sparsity.h"

#include <memory>
#include <optional>

namespace accelscope::spatial {

/// A slot holds one factor of each dimension. It is the spatial or the temporal loops of a level.
struct Slot {
    std::size_t level = 0;
    bool isSpatial = false;

    friend bool operator==(const Slot&, const Slot&) = default;
};

[[nodiscard]] inline Extents& factorsAt(Schedule& schedule, Slot slot)
{
    return slot.isSpatial ? schedule[slot.level].spatial : schedule[slot.level].temporal;
}

[[nodiscard]] inline const Extents& factorsAt(const Schedule& schedule, Slot slot)
{
    return slot.isSpatial ? schedule[slot.level].spatial : schedule[slot.level].temporal;
}

/// `factor` must divide the factor at `from`.
inline void moveFactor(Schedule& schedule, Dimension dimension, std::int64_t factor, Slot from, Slot to)
{
    factorsAt(schedule, from)[dimension] /= factor;
    factorsAt(schedule, to)[dimension] *= factor;
}

/// The primes ascend, and each appears as often as it divides the number.
[[nodiscard]] std::vector<std::int64_t> primeFactors(std::int64_t number);
/// Returns the products of some of the `primes`, up to `limit`, in ascending order.
[[nodiscard]] std::vector<std::int64_t> divisorsUpTo(std::vector<std::int64_t> primes, std::int64_t limit);
[[nodiscard]] std::int64_t divisorCount(std::int64_t number);

/// The mapspace: the schedules of one layer on one architecture that the constraints allow.
class SearchSpace {
public:
    /// The architecture must outlive the space.
    SearchSpace(const Architecture& architecture, const Problem& problem, Constraints constraints,
                ProblemNames names = {}, std::shared_ptr<const Sparsity> sparsity = nullptr);

    [[nodiscard]] const Architecture& architecture() const { return m_architecture; }
    [[nodiscard]] const Problem& problem() const { return m_problem; }
    [[nodiscard]] const ProblemNames& names() const { return m_names; }
    [[nodiscard]] const Constraints& constraints() const { return m_constraints; }
    /// Null unless the hardware makes use of the layer's zeros.
    [[nodiscard]] const std::shared_ptr<const Sparsity>& sparsity() const { return m_sparsity; }
    [[nodiscard]] std::size_t levelCount() const { return m_capacities.size(); }
    [[nodiscard]] std::int64_t capacity(std::size_t level) const { return m_capacities[level]; }
    /// The words that the tiles of these tensors take at the level.
    [[nodiscard]] std::int64_t keptWords(std::size_t level, Mask kept, const Extents& tile) const
    {
        return m_sparsity ? m_sparsity->keptWords(level, kept, tile)
                          : m_architecture.levels[level].keptWords(m_problem, kept, tile);
    }
    [[nodiscard]] FanOut fanOut(std::size_t level) const { return m_fanOuts[level]; }
    [[nodiscard]] const LevelConstraints& rules(std::size_t level) const { return m_constraints.levels[level]; }
    [[nodiscard]] const FactorRule& rule(Slot slot) const
    {
        return slot.isSpatial ? rules(slot.level).spatial : rules(slot.level).temporal;
    }
    /// The tensors that a level may either keep or bypass.
    [[nodiscard]] Mask optionalTensors(std::size_t level) const
    {
        return everyTensor & ~rules(level).mustKeep & ~rules(level).mustBypass;
    }
    /// Lists each of those with its level, innermost first.
    [[nodiscard]] std::vector<std::pair<std::size_t, Tensor>> optionalBypasses() const;
    /// The dimensions that may have a spatial loop at a level.
    [[nodiscard]] Mask spreadable(std::size_t level) const;

    /// Why no schedule can exist, if that is plain without a search. If there is a reason, nothing below may be used.
    [[nodiscard]] const std::string& obstacle() const { return m_obstacle; }

    /// Lists the slots in which a dimension's factor is free, innermost first.
    [[nodiscard]] const std::vector<Slot>& freeSlots(Dimension dimension) const { return m_freeSlots[dimension]; }
    /// The outermost of them. The dimension must have one.
    [[nodiscard]] Slot home(Dimension dimension) const { return m_freeSlots[dimension].back(); }
    [[nodiscard]] bool isFree(Slot slot, Dimension dimension) const;
    /// What the fixed factors leave of each dimension.
    [[nodiscard]] const Extents& freeSizes() const { return m_freeSizes; }
    /// The prime factors of a dimension's free size.
    [[nodiscard]] const std::vector<std::int64_t>& freePrimes(Dimension dimension) const
    {
        return m_freePrimes[dimension];
    }
    /// The schedule with the smallest tiles: all free factors are at home, and levels keep only what they must.
    [[nodiscard]] const Schedule& start() const { return m_start; }

    /// Puts a loop innermost, or as far in as the constraints allow.
    void lead(Schedule& schedule, std::size_t level, Dimension dimension) const;
    /// Puts a loop innermost, and next to it the others that keep the same tensor stationary.
    void leadWithItsKind(Schedule& schedule, std::size_t level, Dimension dimension) const;

    /// Returns the loops to lay along Y so that these spatial factors fit the level's fan-out, if they can.
    [[nodiscard]] std::optional<Mask> layOut(std::size_t level, const Extents& spatial) const;
    /// Lays out the spatial loops. Returns the innermost slot whose fan-out, limits or level's capacity is exceeded.
    [[nodiscard]] std::optional<Slot> findOverflow(Schedule& schedule) const;
    /// Names the first constraint on factors, orders, axes or bypass that the schedule breaks, or returns nothing.
    [[nodiscard]] std::string findBreach(const Schedule& schedule) const;
    [[nodiscard]] bool hasFalseReuse(const Schedule& schedule) const;

private:
    void placeFactors(Dimension dimension);
    [[nodiscard]] std::string findObstacle() const;
    [[nodiscard]] std::string findBreach(const LevelSchedule& loops, std::size_t level) const;

    const Architecture& m_architecture;
    Problem m_problem;
    Constraints m_constraints;
    ProblemNames m_names;
    std::shared_ptr<const Sparsity> m_sparsity;
    std::vector<std::int64_t> m_capacities;
    std::vector<FanOut> m_fanOuts;
    std::array<std::vector<Slot>, dimensionCount> m_freeSlots;
    Extents m_freeSizes = unitExtents;
    std::array<std::vector<std::int64_t>, dimensionCount> m_freePrimes;
    bool m_hasLimits = false; ///< some free factor has a largest value
    Schedule m_start;
    std::string m_obstacle;
};

} // namespace accelscope::spatial
