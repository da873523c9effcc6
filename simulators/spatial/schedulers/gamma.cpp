#include "core/model/parameter_builder.h"
#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/scheduler.h"

#include <algorithm>
#include <bit>

// GAMMA: Kao and Krishna, ICCAD 2020, with the operators and probabilities of github.com/maestro-project/gamma-timeloop
// at 48a2cf9. docs/simulators/schedulers.md lists them.
namespace accelscope::spatial {
namespace {

constexpr Mask parallelDimensions = everyDimension & ~bit(R) & ~bit(S);
constexpr int mostDeals = 100;

/// One level of a genome.
struct Gene {
    Extents factors = unitExtents; ///< but for those that the constraints fix
    LoopOrder order{S, R, Q, P, C, K, N, G};
    Mask parallel = bit(K) | bit(P) | bit(Q); ///< their whole factors are spatial, if the level fans out
    Mask kept = 0;
};

using Genome = std::vector<Gene>;

/// The genetic operators. What they return fits every fan-out, and but for strides every buffer.
class Breeder {
public:
    Breeder(const SearchSpace& space, Random& random)
        : m_space(space), m_random(random), m_unstrided(space.problem()), m_plain(space.levelCount()),
          m_bypasses(space.optionalBypasses())
    {
        m_unstrided.pitch = unitExtents;
        Draft draft(space);
        draft.keepAllThatFit();
        m_fixed = draft.schedule();
        m_plain.back().factors = space.freeSizes();
        for (const Dimension dimension : dimensionsIn(loopsOf(space.freeSizes()))) {
            factorsAt(m_fixed, space.home(dimension))[dimension] = 1;
        }
        for (std::size_t level = 0; level < m_plain.size(); ++level) {
            m_plain[level].kept = m_fixed[level].kept;
        }
        relieveFanOut(m_plain, m_plain.size() - 1);
    }

    /// It has all factors in the outermost level.
    [[nodiscard]] const Genome& plain() const { return m_plain; }

    Genome newcomer()
    {
        Genome genome = m_plain;
        for (Gene& gene : genome) {
            m_random.shuffle(gene.order);
            for (gene.parallel = 0; gene.parallel == 0;) {
                gene.parallel = static_cast<Mask>(m_random.next()) & usableParallels();
            }
        }
        dealToFit(genome, everyDimension);
        return genome;
    }

    /// The two exchange one kind of gene at all levels.
    void cross(Genome& first, Genome& second)
    {
        constexpr std::array tiled{K, C, P, Q};
        const std::uint64_t kind = m_random.below(4);
        const Dimension dimension = tiled[m_random.below(tiled.size())];
        for (std::size_t level = 0; level < first.size(); ++level) {
            Gene& a = first[level];
            Gene& b = second[level];
            if (kind == 0) {
                std::swap(a.factors[dimension], b.factors[dimension]);
            } else if (kind == 1) {
                std::swap(a.order, b.order);
            } else if (kind == 2) {
                std::swap(a.parallel, b.parallel);
            } else {
                std::swap(a.kept, b.kept);
            }
        }
    }

    void mutate(Genome& genome)
    {
        if (m_random.chance(0.1)) {
            LoopOrder& order = anyOf(genome).order;
            Dimension& first = anyOf(order);
            std::swap(first, anyOf(order));
        }
        if (m_random.chance(0.1)) {
            Mask& parallel = anyOf(genome).parallel;
            parallel ^= bit(anyIn(usableParallels()));
        }
        if (!m_bypasses.empty() && m_random.chance(0.5)) {
            const auto [level, tensor] = anyOf(m_bypasses);
            genome[level].kept ^= bit(tensor);
        }
        if (m_random.chance(0.5)) {
            Gene& first = anyOf(genome);
            std::swap(first.factors, anyOf(genome).factors);
        }
        // In twentieths. Groups, which GAMMA does not know, count as the batch does.
        std::vector dealt{K, K, K, K, C, C, C, C, P, P, P, P, Q, Q, Q, Q, N, N, R, S};
        dealt.insert(dealt.end(), m_space.problem().sizes[G] > 1 ? 2 : 0, G);
        dealToFit(genome, bit(anyOf(dealt)));
    }

    /// A factor for which the constraints leave no room at its level goes to the outermost loops that are free.
    [[nodiscard]] Schedule scheduleOf(const Genome& genome) const
    {
        Schedule schedule = m_fixed;
        for (std::size_t level = 0; level < genome.size(); ++level) {
            const Gene& gene = genome[level];
            schedule[level].order = orderStartingWith(m_space.rules(level).innermost, gene.order);
            schedule[level].kept = gene.kept;
            for (const Dimension dimension : dimensionsIn(loopsOf(gene.factors))) {
                const Slot slot{.level = level, .isSpatial = contains(spreadAt(genome, level), dimension)};
                const bool isAllowed =
                    m_space.isFree(slot, dimension) && m_space.rule(slot).allows(dimension, gene.factors[dimension]);
                factorsAt(schedule, isAllowed ? slot : m_space.home(dimension))[dimension] *= gene.factors[dimension];
            }
        }
        return schedule;
    }

private:
    template <typename Items>
    typename Items::reference anyOf(Items& items)
    {
        return items[m_random.below(items.size())];
    }

    Dimension anyIn(Mask dimensions)
    {
        for (std::uint64_t skipped = m_random.below(std::popcount(dimensions)); skipped > 0; --skipped) {
            dimensions &= dimensions - 1;
        }
        return *dimensionsIn(dimensions);
    }

    [[nodiscard]] Mask usableParallels() const
    {
        return m_space.problem().sizes[G] > 1 ? parallelDimensions : parallelDimensions & ~bit(G);
    }

    /// The dimensions that have a spatial loop.
    [[nodiscard]] Mask spreadAt(const Genome& genome, std::size_t level) const
    {
        Mask spread = genome[level].parallel & loopsOf(genome[level].factors);
        for (const Dimension dimension : dimensionsIn(spread)) {
            spread &= m_space.isFree({level, true}, dimension) ? everyDimension : ~bit(dimension);
        }
        return spread;
    }

    /// The innermost level whose tiles do not fit, with strides taken as 1.
    [[nodiscard]] std::optional<std::size_t> findFullBuffer(const Genome& genome) const
    {
        Extents tile = unitExtents;
        for (std::size_t level = 0; level + 1 < genome.size(); ++level) {
            multiplyBy(tile, m_fixed[level].spatial);
            multiplyBy(tile, m_fixed[level].temporal);
            multiplyBy(tile, genome[level].factors);
            if (m_space.architecture().levels[level].keptWords(m_unstrided, genome[level].kept, tile) >
                m_space.capacity(level)) {
                return level;
            }
        }
        return std::nullopt;
    }

    void dealToFit(Genome& genome, Mask dimensions)
    {
        for (int deals = 0; deals == 0 || (deals < mostDeals && findFullBuffer(genome)); ++deals) {
            for (const Dimension dimension : dimensionsIn(dimensions)) {
                deal(genome, dimension);
            }
        }
        relieveBuffers(genome);
        for (std::size_t level = 0; level < genome.size(); ++level) {
            relieveFanOut(genome, level);
        }
    }

    void deal(Genome& genome, Dimension dimension)
    {
        for (Gene& gene : genome) {
            gene.factors[dimension] = 1;
        }
        for (const std::int64_t prime : m_space.freePrimes(dimension)) {
            anyOf(genome).factors[dimension] *= prime;
        }
    }

    static void moveOut(Genome& genome, std::size_t level, Dimension dimension, std::int64_t factor)
    {
        genome[level].factors[dimension] /= factor;
        genome.back().factors[dimension] *= factor;
    }

    /// Dealing might never end, so primes then leave each full buffer one by one.
    void relieveBuffers(Genome& genome)
    {
        std::vector<std::pair<std::size_t, Dimension>> inside;
        while (const std::optional<std::size_t> full = findFullBuffer(genome)) {
            inside.clear();
            for (std::size_t level = 0; level <= *full; ++level) {
                for (const Dimension dimension :
                     dimensionsIn(loopsOf(genome[level].factors) & dimensionsOf(genome[*full].kept))) {
                    inside.emplace_back(level, dimension);
                }
            }
            if (inside.empty()) {
                return; // it keeps too many tensors for any tile
            }
            const auto [level, dimension] = anyOf(inside);
            moveOut(genome, level, dimension, primeFactors(genome[level].factors[dimension]).front());
        }
    }

    void relieveFanOut(Genome& genome, std::size_t level)
    {
        for (Mask spread = spreadAt(genome, level); spread != 0; spread = spreadAt(genome, level)) {
            Extents spatial = m_fixed[level].spatial;
            for (const Dimension dimension : dimensionsIn(spread)) {
                spatial[dimension] *= genome[level].factors[dimension];
            }
            if (m_space.layOut(level, spatial)) {
                return;
            }
            const Dimension dimension = anyIn(spread);
            if (level + 1 < genome.size()) {
                moveOut(genome, level, dimension, genome[level].factors[dimension]);
            } else {
                genome[level].parallel &= ~bit(dimension);
            }
        }
    }

    const SearchSpace& m_space;
    Random& m_random;
    Problem m_unstrided;
    Genome m_plain;
    Schedule m_fixed;                                       ///< has only the factors that the constraints fix
    std::vector<std::pair<std::size_t, Tensor>> m_bypasses; ///< that the constraints leave open
};

class Generations {
public:
    Generations(Search& search, std::size_t size)
        : m_search(search), m_random(search.random()), m_breeder(search.space(), m_random), m_draft(search.space()),
          m_size(size)
    {
    }

    void run()
    {
        std::vector<Individual> population;
        while (population.size() < m_size && !m_search.isOver()) {
            population.push_back(rated(population.size() % 2 == 0 ? m_breeder.plain() : m_breeder.newcomer()));
        }
        for (double crossing = 1; !m_search.isOver(); crossing = 0.5) {
            std::ranges::stable_sort(population, [&](const Individual& a, const Individual& b) {
                return a.performance &&
                       (!b.performance || isBetter(m_search.objective(), *a.performance, *b.performance));
            });
            population.resize(m_size);
            std::vector<Individual> next = childrenOf(population, crossing);
            population.resize(std::max<std::size_t>(1, m_size / 20));
            population.insert(population.end(), next.begin(), next.end());
        }
    }

private:
    struct Individual {
        Genome genome;
        std::optional<Performance> performance; ///< none if it is invalid
    };

    Individual rated(Genome genome)
    {
        const std::optional<Performance> performance = m_search.evaluate(m_draft.finish(m_breeder.scheduleOf(genome)));
        return {std::move(genome), performance};
    }

    /// `ranked` has the best first.
    std::vector<Individual> childrenOf(const std::vector<Individual>& ranked, double crossing)
    {
        std::vector<Individual> children;
        while (children.size() < m_size && !m_search.isOver()) {
            std::array<Genome, 2> pair;
            for (Genome& parent : pair) {
                parent = ranked[m_random.below(m_size / 2)].genome;
            }
            if (m_random.chance(crossing)) {
                m_breeder.cross(pair[0], pair[1]);
            }
            for (std::size_t at = 0; at < pair.size() && children.size() < m_size; ++at) {
                Genome child = m_random.chance(0.1) ? m_breeder.newcomer() : std::move(pair[at]);
                m_breeder.mutate(child);
                children.push_back(rated(std::move(child)));
            }
        }
        return children;
    }

    Search& m_search;
    Random& m_random;
    Breeder m_breeder;
    Draft m_draft;
    std::size_t m_size;
};

} // namespace

Scheduler gammaScheduler()
{
    return {.name = "gamma",
            .label = "GAMMA",
            .help = "A genetic algorithm with GAMMA's operators on tiles, orders and parallel dimensions.",
            .defaultSteps = 480,
            .run =
                [](Search& search, const RunSpec& spec) {
                    Generations(search, static_cast<std::size_t>(spec.integer("population"))).run();
                },
            .parameters = {declare::integer("population", "Population",
                                            "Of each generation. By default, 15 generations take as many steps as "
                                            "Ceiba does. GAMMA's library has 100, and 10,000 steps.")
                               .range(2, 10'000)
                               .byDefault(32)}};
}

} // namespace accelscope::spatial
