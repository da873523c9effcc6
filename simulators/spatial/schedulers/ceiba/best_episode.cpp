#include "core/base/collections.h"
#include "core/base/portable_math.h"
#include "simulators/spatial/schedulers/ceiba/episode.h"
#include "simulators/spatial/search/scheduler.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace accelscope::spatial::ceiba {
namespace {

// The loss is a logarithm, so a temperature is the share by which an episode may readily get worse.
constexpr double startTemperature = 0.15;
constexpr double endTemperature = 0.005;
constexpr int roundSteps = 2000;
constexpr double chanceOfAnotherMove = 0.3;
constexpr double invalidLoss = std::numeric_limits<double>::infinity();

/// Anneals a list of wishes: for each entry, the exponent that it should add. An episode takes the nearest that the
/// bounds allow, so every schedule is one that Ceiba could have drawn, and each of those has a list.
class EpisodeAnnealer {
public:
    EpisodeAnnealer(Search& search, Bounds bounds)
        : m_search(search), m_random(search.random()), m_bounds(bounds), m_episode(search.space())
    {
        const std::vector<Step>& steps = m_episode.steps();
        for (const Dimension dimension : allDimensions) {
            for (std::size_t prime = 0; prime < m_episode.primes().size(); ++prime) {
                Pile pile{.copies = m_episode.left(dimension, prime)};
                for (std::size_t step = 0; step < steps.size(); ++step) {
                    if (steps[step].dimension == dimension) {
                        addPlaces(pile, step, prime);
                    }
                }
                if (pile.copies > 0 && !pile.places.empty()) {
                    m_piles.push_back(std::move(pile));
                }
            }
        }
    }

    /// Every third round starts from the best so far, and the others from wishes that are dealt at random.
    void run()
    {
        for (int round = 0; !isDone() && (round == 0 || !m_piles.empty()); ++round) {
            if (round % 3 == 2 && !m_best.empty()) {
                m_wishes = m_best;
            } else {
                deal();
            }
            anneal();
        }
    }

private:
    struct Place {
        std::size_t wish = 0; ///< an index
        Slot slot;
    };

    /// The copies of one prime in one dimension. Those that no place holds go to the outermost level.
    struct Pile {
        int copies = 0;
        std::vector<Place> places;
    };

    void addPlaces(Pile& pile, std::size_t index, std::size_t prime) const
    {
        const Step& step = m_episode.steps()[index];
        const std::size_t first = index * m_episode.entryCount();
        if (prime == 0 && (m_bounds == Bounds::None ? step.isSpatialOpen : contains(step.spreaders, step.dimension))) {
            pile.places.push_back({first + spatialEntry, {step.level, true}});
        }
        if (step.isTemporalOpen) {
            pile.places.push_back({first + twosEntry + prime, {step.level, false}});
        }
    }

    [[nodiscard]] bool isDone() const { return m_search.isOver() || m_search.isProved(); }

    void anneal()
    {
        play();
        double loss = cost();
        std::vector<int> current = m_wishes;
        const double cooling = portable::pow(endTemperature / startTemperature, 1.0 / roundSteps);
        double temperature = startTemperature;
        for (int step = 0; step < roundSteps && !isDone() && !m_piles.empty(); ++step, temperature *= cooling) {
            m_wishes = current;
            do {
                mutate();
            } while (m_random.chance(chanceOfAnotherMove));
            play();
            if (m_wishes == current) {
                m_search.spend();
            } else if (const double next = cost(); next <= loss + m_random.exponential(temperature)) {
                current = m_wishes;
                loss = next;
            }
        }
    }

    /// Any place, or null for the outermost level.
    [[nodiscard]] const Place* anyPlace(const Pile& pile)
    {
        const std::size_t index = m_random.below(pile.places.size() + 1);
        return index < pile.places.size() ? &pile.places[index] : nullptr;
    }

    [[nodiscard]] static const Place* placeAt(const Pile& pile, Slot slot)
    {
        return findBy(pile.places, slot, &Place::slot);
    }

    void move(const Place* from, const Place* to)
    {
        if (from != nullptr) {
            --m_wishes[from->wish];
        }
        if (to != nullptr) {
            ++m_wishes[to->wish];
        }
    }

    /// Without bounds nothing would repair an overflow, so all then start at the outermost level.
    void deal()
    {
        m_wishes.assign(m_episode.steps().size() * m_episode.entryCount(), 0);
        for (const Pile& pile : m_piles) {
            for (int copy = 0; m_bounds != Bounds::None && copy < pile.copies; ++copy) {
                move(nullptr, anyPlace(pile));
            }
        }
    }

    /// Moves one copy of a prime. Half the time, a copy from another pile makes room for it and takes its place.
    void mutate()
    {
        const Pile& pile = m_piles[m_random.below(m_piles.size())];
        auto copy = static_cast<int>(m_random.below(static_cast<std::uint64_t>(pile.copies)));
        const auto holder =
            std::ranges::find_if(pile.places, [&](const Place& place) { return (copy -= m_wishes[place.wish]) < 0; });
        const Place* const from = holder == pile.places.end() ? nullptr : &*holder;
        const Place* to = from;
        while (to == from) {
            to = anyPlace(pile);
        }
        move(from, to);
        if (to == nullptr || m_random.chance(0.5)) {
            return;
        }
        const std::size_t first = m_random.below(m_piles.size());
        for (std::size_t offset = 0; offset < m_piles.size(); ++offset) {
            const Pile& other = m_piles[(first + offset) % m_piles.size()];
            if (const Place* rival = placeAt(other, to->slot);
                &other != &pile && rival != nullptr && m_wishes[rival->wish] > 0) {
                move(rival, from != nullptr && m_random.chance(0.5) ? placeAt(other, from->slot) : anyPlace(other));
                return;
            }
        }
    }

    /// Each wish becomes what it got.
    void play()
    {
        m_episode.restart();
        for (int& wish : m_wishes) {
            const int base = m_episode.base();
            const int exponent = m_episode.nearest(base + wish, m_bounds);
            wish = exponent - base;
            m_episode.take(exponent);
        }
    }

    double cost()
    {
        const Performance before = m_search.outcome().performance;
        const std::optional<Performance> performance = m_search.evaluate(m_episode.finish());
        if (performance && (m_best.empty() || isBetter(m_search.objective(), *performance, before))) {
            m_best = m_wishes;
        }
        return performance ? m_search.loss(*performance) : invalidLoss;
    }

    Search& m_search;
    Random& m_random;
    Bounds m_bounds;
    Episode m_episode;
    std::vector<Pile> m_piles;
    std::vector<int> m_wishes;
    std::vector<int> m_best;
};

} // namespace
} // namespace accelscope::spatial::ceiba

namespace accelscope::spatial {

Scheduler bestEpisodeScheduler()
{
    return {.name = "ceiba-best",
            .label = "Best in Ceiba's bounds",
            .help = "The best schedule that annealing finds among those that Ceiba can draw: what its policy could "
                    "reach. It is not a proof.",
            .defaultSteps = 20'000,
            .run = [](Search& search, const RunSpec& spec) { ceiba::EpisodeAnnealer(search, boundsOf(spec)).run(); },
            .parameters = {boundsParameter()}};
}

} // namespace accelscope::spatial
