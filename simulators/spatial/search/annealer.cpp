#include "simulators/spatial/search/annealer.h"

#include "core/base/portable_math.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

// The loss is a logarithm, so a temperature is the share by which a schedule may readily get worse.
constexpr double hottest = 0.15;
constexpr double coldest = 0.002;
constexpr std::int64_t firstRoundSteps = 500;
constexpr std::int64_t mostCoolingDoublings = 8;
constexpr int proposalsForAStep = 8;

} // namespace

Annealer::Annealer(Search& search)
    : m_search(search), m_mutator(search.space(), search.random()), m_draft(search.space())
{
}

void Annealer::run(std::int64_t steps)
{
    for (; steps > 0 && !m_search.isOver(); --steps) {
        if (m_stepsLeft-- == 0) {
            startRound();
        } else {
            step();
        }
    }
}

void Annealer::startRound()
{
    const std::optional<Schedule>& best = m_search.outcome().best;
    const bool isFromBest = m_round % 2 == 1 && best;
    if (m_round == 0) {
        m_current = greedySchedule(m_search.space());
    } else {
        m_current = isFromBest ? *best : randomSchedule(m_search.space(), m_draft, m_search.random());
    }
    const std::optional<Performance> performance = m_search.evaluate(m_current);
    m_loss = performance ? m_search.loss(*performance) : std::numeric_limits<double>::infinity();
    m_stepsLeft = firstRoundSteps << std::min(m_round, mostCoolingDoublings);
    m_temperature = isFromBest ? hottest / 3 : hottest;
    m_cooling = portable::pow(coldest / m_temperature, 1 / static_cast<double>(m_stepsLeft));
    ++m_round;
}

void Annealer::step()
{
    m_temperature *= m_cooling;
    // Unusual constraints can make the starting schedule invalid. Then it samples until it finds a valid one.
    const bool isLost = m_loss == std::numeric_limits<double>::infinity();
    for (int proposal = 0; proposal < proposalsForAStep; ++proposal) {
        m_candidate = isLost ? randomSchedule(m_search.space(), m_draft, m_search.random()) : m_current;
        if (!(isLost ? m_mutator.repair(m_candidate, 64) : m_mutator.mutate(m_candidate))) {
            continue;
        }
        if (const std::optional<Performance> performance = m_search.evaluate(m_candidate)) {
            const double loss = m_search.loss(*performance);
            const double rise = (loss - m_loss) / m_temperature;
            if (rise <= 0 || (rise < 12 && m_search.random().chance(portable::exp(-rise)))) {
                std::swap(m_current, m_candidate);
                m_loss = loss;
            }
        }
        return;
    }
    m_search.spend();
}

} // namespace accelscope::spatial
