#pragma once

#include "simulators/spatial/schedulers/ceiba/episode.h"

namespace accelscope::spatial::ceiba {

/// An entry that had more than one exponent on offer.
struct Draw {
    std::size_t step = 0;
    std::size_t entry = 0;
    Range allowed;
    int taken = 0;
    ByExponent probabilities{};
};

/// An episode that is played by chance. It has its own random numbers, so it does not depend on those beside it.
class Rollout {
public:
    Rollout(const SearchSpace& space, Bounds bounds) : m_episode(space), m_bounds(bounds) {}

    void restart(std::uint64_t seed);
    /// Takes the step's entries that leave no choice. It returns false if that ends the step.
    [[nodiscard]] bool reachChoice(std::size_t step);
    /// Of the choice that was reached.
    [[nodiscard]] Range allowed() const { return m_allowed; }
    /// Takes an exponent by the softmax of the allowed ones' logits.
    void draw(const ByExponent& logits);
    /// Plays to the end, giving all allowed exponents the same chance.
    void playEvenly();

    [[nodiscard]] std::uint64_t seed() const { return m_seed; }
    [[nodiscard]] const Episode& episode() const { return m_episode; }
    [[nodiscard]] const std::vector<Draw>& draws() const { return m_draws; }
    [[nodiscard]] const Schedule& finish() { return m_episode.finish(); }

    double reward = 0;

private:
    Episode m_episode;
    Bounds m_bounds;
    std::uint64_t m_seed = 0;
    Random m_random{0};
    Range m_allowed;
    std::vector<Draw> m_draws;
};

} // namespace accelscope::spatial::ceiba
