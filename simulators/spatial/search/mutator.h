#pragma once

#include "core/base/random.h"
#include "simulators/spatial/search/search_space.h"

namespace accelscope::spatial {

/// Random small changes to schedules, for local searches. A change that overflows a buffer or a fan-out pushes
/// something else out, so that a full array can change its shape in one step.
class Mutator {
public:
    Mutator(const SearchSpace& space, Random& random);

    /// False if the schedule no longer fits. It may come out unchanged, or with false reuse.
    [[nodiscard]] bool mutate(Schedule& schedule);

    /// Moves at most `moves` factors until the schedule fits, sparing the `spared` dimensions.
    [[nodiscard]] bool repair(Schedule& schedule, int moves, Mask spared = 0);

private:
    /// A free factor above 1.
    struct Holding {
        Dimension dimension = R;
        Slot slot;
    };

    bool shiftFactor(Schedule& schedule);
    bool exchangeFactors(Schedule& schedule);
    bool respread(Schedule& schedule);
    bool reorder(Schedule& schedule);
    bool toggleBypass(Schedule& schedule);

    void topUp(Schedule& schedule, std::size_t level, Mask dimensions);
    bool relieve(Schedule& schedule, Slot overflow, Mask spared);
    void move(Schedule& schedule, Holding from, std::int64_t factor, Slot to);

    template <typename IsWanted>
    [[nodiscard]] std::optional<Holding> pickHolding(const Schedule& schedule, Mask dimensions,
                                                     const IsWanted& isWanted);
    template <typename IsWanted>
    [[nodiscard]] std::optional<Slot> pickSlot(Dimension dimension, const IsWanted& isWanted);
    [[nodiscard]] std::int64_t pickPrime(const Schedule& schedule, Holding holding);

    const SearchSpace& m_space;
    Random& m_random;
    std::vector<Dimension> m_movable; ///< once for each prime factor that has more than one place
    std::vector<std::size_t> m_spreadLevels;
    std::vector<std::pair<std::size_t, Tensor>> m_optional;
    std::vector<Holding> m_holdings; ///< working memory
};

} // namespace accelscope::spatial
