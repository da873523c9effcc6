#include "simulators/spatial/schedulers/ceiba/rollout.h"

#include "core/base/portable_math.h"

#include <algorithm>

namespace accelscope::spatial::ceiba {

void Rollout::restart(std::uint64_t seed)
{
    m_episode.restart();
    m_seed = seed;
    m_random = Random(seed);
    m_draws.clear();
    reward = 0;
}

bool Rollout::reachChoice(std::size_t step)
{
    while (m_episode.step() == step) {
        m_allowed = m_episode.allowed(m_bounds);
        if (m_allowed.lowest < m_allowed.highest) {
            return true;
        }
        m_episode.take(m_allowed.lowest);
    }
    return false;
}

void Rollout::draw(const ByExponent& logits)
{
    const auto [lowest, highest] = m_allowed;
    Draw draw{.step = m_episode.step(), .entry = m_episode.entry(), .allowed = m_allowed};
    const double largest = std::ranges::max(m_allowed.of(logits));
    double sum = 0;
    for (int exponent = lowest; exponent <= highest; ++exponent) {
        draw.probabilities[exponent] = portable::exp(logits[exponent] - largest);
        sum += draw.probabilities[exponent];
    }
    for (double& probability : draw.probabilities) {
        probability /= sum;
    }
    draw.taken = lowest + static_cast<int>(drawnIndex(m_allowed.of(draw.probabilities), m_random.uniform()));
    m_episode.take(draw.taken);
    m_draws.push_back(draw);
}

void Rollout::playEvenly()
{
    while (!m_episode.isOver()) {
        if (reachChoice(m_episode.step())) {
            draw({});
        }
    }
}

} // namespace accelscope::spatial::ceiba
