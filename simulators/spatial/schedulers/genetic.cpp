#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/mutator.h"
#include "simulators/spatial/search/scheduler.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

constexpr std::size_t firstPopulation = 16;
constexpr std::size_t largestPopulation = 512;
constexpr std::size_t patience = 60; ///< generations without a new best
constexpr double crossoverShare = 0.4;
constexpr int attemptsForAStep = 8;

/// A steady-state genetic algorithm. When a population stalls, a fresh one of twice the size takes over.
class Evolution {
public:
    explicit Evolution(Search& search)
        : m_search(search), m_random(search.random()), m_mutator(search.space(), m_random), m_draft(search.space())
    {
    }

    void run()
    {
        for (std::size_t size = firstPopulation; !m_search.isOver(); size = std::min(2 * size, largestPopulation)) {
            m_population.clear();
            m_size = size;
            m_child = greedySchedule(m_search.space());
            admit();
            for (std::size_t founder = 0; founder < 2 * size && !m_search.isOver(); ++founder) {
                m_child = randomSchedule(m_search.space(), m_draft, m_random);
                (void)m_mutator.repair(m_child, 64);
                admit();
            }
            for (std::size_t stalled = 0; stalled < patience * size && !m_population.empty() && !m_search.isOver();) {
                stalled = breed() ? 0 : stalled + 1;
            }
        }
    }

private:
    struct Individual {
        double loss = 0;
        Schedule schedule;
    };

    /// Selects by a tournament of two.
    const Schedule& select()
    {
        const std::size_t first = m_random.below(m_population.size());
        return m_population[std::min<std::size_t>(first, m_random.below(m_population.size()))].schedule;
    }

    /// A dimension's factors go together, so that they still multiply to its size.
    void crossWith(const Schedule& other)
    {
        const auto dimensions = static_cast<Mask>(m_random.next());
        for (std::size_t level = 0; level < m_child.size(); ++level) {
            for (const Dimension dimension : dimensionsIn(dimensions)) {
                m_child[level].temporal[dimension] = other[level].temporal[dimension];
                m_child[level].spatial[dimension] = other[level].spatial[dimension];
            }
            if (m_random.chance(0.5)) {
                m_child[level].order = other[level].order;
                m_child[level].kept = other[level].kept;
            }
        }
    }

    /// Returns whether the child is the new best.
    bool breed()
    {
        for (int attempt = 0; attempt < attemptsForAStep; ++attempt) {
            m_child = select();
            const bool isCrossed = m_random.chance(crossoverShare);
            if (isCrossed) {
                crossWith(select());
            }
            bool fits = isCrossed ? m_mutator.repair(m_child, 8) : m_mutator.mutate(m_child);
            while (fits && m_random.chance(0.4)) {
                fits = m_mutator.mutate(m_child);
            }
            if (fits) {
                return admit();
            }
        }
        m_search.spend();
        return false;
    }

    /// A child as good as a member takes its place, so that the population drifts and does not fill with copies.
    bool admit()
    {
        const std::optional<Performance> performance = m_search.evaluate(m_child);
        if (!performance) {
            return false;
        }
        const double loss = m_search.loss(*performance);
        const auto place = std::ranges::lower_bound(m_population, loss, {}, &Individual::loss);
        if (place != m_population.end() && place->loss == loss) {
            std::swap(place->schedule, m_child);
            return false;
        }
        const bool isLeader = place == m_population.begin();
        if (place != m_population.end() || m_population.size() < m_size) {
            m_population.insert(place, {loss, m_child});
            m_population.resize(std::min(m_population.size(), m_size));
        }
        return isLeader;
    }

    Search& m_search;
    Random& m_random;
    Mutator m_mutator;
    Draft m_draft;
    std::vector<Individual> m_population; ///< best first
    std::size_t m_size = 0;
    Schedule m_child;
};

} // namespace

Scheduler geneticScheduler()
{
    return {.name = "genetic",
            .label = "Genetic",
            .help = "A population that crosses whole dimensions and mutates, with every child repaired to fit.",
            .defaultSteps = 50'000,
            .run = [](Search& search, const RunSpec& /*spec*/) { Evolution(search).run(); }};
}

} // namespace accelscope::spatial
