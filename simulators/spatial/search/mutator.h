#pragma once

#include "core/base/random.h"
#include "simulators/spatial/search/search_space.h"

namespace accelscope::spatial {

/// Makes random small changes for local searches. A change that overflows a buffer or a fan-out pushes
/// something else out, so that a full array can change its shape in one step.
class Mutator {
public:
    Mutator(const SearchSpace& space, Random& random);

    /// Returns false if the schedule no longer fits. It may come out unchanged, or with false reuse.
    [[nodiscard]] bool mutate(Schedule& schedule);

    /// Moves at most `moves` factors until the schedule fits, sparing the `spared` dimensions.
    [[nodiscard]] bool repair(Schedule& schedule, int moves, Mask spared = 0);

private:
    /// A free factor above 1.
    struct PlacedFactor {
        Dimension dimension = R;
        Slot slot;
    };

    bool shiftFactor(Schedule& schedule);
    bool exchangeFactors(Schedule& schedule);
    bool unrollAnew(Schedule& schedule);
    bool reorder(Schedule& schedule);
    bool toggleBypass(Schedule& schedule);

    void fillFanOut(Schedule& schedule, std::size_t level, Mask dimensions);
    bool relieveOverflow(Schedule& schedule, Slot overflow, Mask spared);
    void move(Schedule& schedule, PlacedFactor from, std::int64_t factor, Slot to);

    template <typename IsWanted>
    [[nodiscard]] std::optional<PlacedFactor> pickFactor(const Schedule& schedule, Mask dimensions,
                                                         const IsWanted& isWanted);
    template <typename IsWanted>
    [[nodiscard]] std::optional<Slot> pickSlot(Dimension dimension, const IsWanted& isWanted);
    [[nodiscard]] std::int64_t pickPrime(const Schedule& schedule, PlacedFactor placed);

    const SearchSpace& m_space;
    Random& m_random;
    std::vector<Dimension> m_movable; ///< once for each prime factor that has more than one place
    std::vector<std::size_t> m_spreadLevels;
    std::vector<std::pair<std::size_t, Tensor>> m_optional;
    std::vector<PlacedFactor> m_candidates; ///< working memory
};

} // namespace accelscope::spatial
