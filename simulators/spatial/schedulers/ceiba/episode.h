#pragma once

#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/learning.h"

#include <optional>

namespace accelscope::spatial::ceiba {

constexpr int mostExponent = 14;
using ByExponent = std::array<double, mostExponent + 1>;

/// The entries of a step's action: the spatial exponent of 2, and then the whole exponent of each prime.
constexpr std::size_t spatialEntry = 0;
constexpr std::size_t twosEntry = 1;

/// Both ends are included.
struct Range {
    int lowest = 0;
    int highest = 0;

    /// Its part of a list that has a number for each exponent.
    [[nodiscard]] std::span<const double> of(const ByExponent& all) const
    {
        return {all.begin() + lowest, all.begin() + highest + 1};
    }
};

/// A step gives one dimension its factor at one level.
struct Step {
    std::size_t level = 0;
    Dimension dimension = R;
    bool isSpatialOpen = false; ///< the constraints leave that factor to the episode
    bool isTemporalOpen = false;
    Mask spreaders = 0;     ///< the dimensions that the bounds let this level spread
    Mask later = 0;         ///< those that it decides afterwards
    Mask reservoir = 0;     ///< those whose twos count towards filling the fan-outs
    int sideTwos = 0;       ///< the most that one dimension can spread here
    int laterFanOuts = 0;   ///< the twos that levels visited afterwards can spread
    int outputsReserve = 0; ///< how many times the twos of P and Q are held back
};

/// Builds a schedule entry by entry, as Ceiba does (Wang et al., ACM TACO 2025). docs/simulators/ceiba.md states the
/// rules, and how they extend beyond the authors' two machines.
class Episode {
public:
    explicit Episode(const SearchSpace& space);

    [[nodiscard]] const std::vector<Step>& steps() const { return m_steps; }
    /// The layer's, ascending. The first is always 2.
    [[nodiscard]] const std::vector<std::int64_t>& primes() const { return m_primes; }
    [[nodiscard]] std::size_t entryCount() const { return m_primes.size() + 1; }
    /// An index into primes().
    [[nodiscard]] static std::size_t primeOf(std::size_t entry) { return entry == spatialEntry ? 0 : entry - 1; }

    void restart();
    [[nodiscard]] bool isOver() const { return m_step == m_steps.size(); }
    /// These two say what is taken next.
    [[nodiscard]] std::size_t step() const { return m_step; }
    [[nodiscard]] std::size_t entry() const { return m_entry; }
    /// The exponent that is still unassigned.
    [[nodiscard]] int left(Dimension dimension, std::size_t prime) const { return m_left[prime][dimension]; }
    /// What the next entry holds already: the twos include the spatial ones.
    [[nodiscard]] int base() const { return m_entry == twosEntry ? m_taken.back() : 0; }

    /// The allowed exponent that is nearest to the wish.
    [[nodiscard]] int nearest(int wish, Bounds bounds) const
    {
        const Step& step = m_steps[m_step];
        return left(step.dimension, primeOf(m_entry)) == 0 ? base() : bounded(step, wish, bounds);
    }
    [[nodiscard]] Range allowed(Bounds bounds) const { return {nearest(0, bounds), nearest(mostExponent, bounds)}; }
    /// The exponent is one that some bounds allow.
    void take(int exponent);
    /// The exponents so far, step by step.
    [[nodiscard]] const std::vector<int>& taken() const { return m_taken; }

    /// The outermost level takes what remains. See Draft::finish.
    [[nodiscard]] const Schedule& finish() { return m_draft->finish(); }

private:
    using Exponents = std::array<int, dimensionCount>;

    void countPrimes(const SearchSpace& space);
    void planSteps(const SearchSpace& space);
    void addSteps(const SearchSpace& space, Step step);
    [[nodiscard]] int bounded(const Step& step, int wish, Bounds bounds) const;
    [[nodiscard]] int unfilledByLater(const Step& step) const;
    [[nodiscard]] int spareTwos(const Step& step) const;

    Draft m_blank; ///< with its bypasses and orders
    std::vector<Step> m_steps;
    std::vector<std::int64_t> m_primes;
    std::vector<Exponents> m_whole; ///< by prime
    std::vector<int> m_fanOuts;     ///< in twos, by level

    std::optional<Draft> m_draft;
    std::vector<Exponents> m_left;
    std::vector<int> m_room; ///< the twos that each level can still spread
    std::vector<int> m_taken;
    std::size_t m_step = 0;
    std::size_t m_entry = 0;
};

/// See estimateLogCounts.
[[nodiscard]] ByBounds logEpisodeCounts(const SearchSpace& space);

} // namespace accelscope::spatial::ceiba
