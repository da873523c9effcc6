#pragma once

#include "simulators/spatial/search/search_space.h"

// CoSA's constraints and objective: Huang et al., ISCA 2021, as github.com/ucb-bar/cosa had them at 23b48a3.
// docs/simulators/schedulers.md states them, and how they extend beyond Simba.
namespace accelscope::spatial::cosa {

/// The objective sums logarithms of primes, with weights. Both are whole numbers here, so that ties are exact.
using Score = std::int64_t;
constexpr Score oneBit = Score{1} << 32;
constexpr Score wholeWeight = 10'000;
/// No possible score comes near it, and it can be added to without overflow.
constexpr Score impossible = Score{1} << 61;

/// A whole number, as CoSA sees it.
struct Factor {
    std::int64_t value = 1;
    Score log = 0;
    int primeCount = 0;

    [[nodiscard]] static Factor of(std::int64_t value);
};

using Tile = std::array<Factor, dimensionCount>;

/// The part of R and of S that lies at the global buffer and inside it. It sets the halo of inner levels.
using Filter = std::array<Factor, 2>;

/// A loop order, and the weight of each dimension's factors under it.
struct Pricing {
    LoopOrder order = allDimensions;
    std::array<Score, dimensionCount> weights{};
};

/// The temporal loops of a level, or the spatial loops along one axis of its fan-out.
struct Stage {
    Slot slot;
    bool isAlongY = false;
    Mask dimensions = everyDimension;
    std::int64_t children = 1;     ///< along the axis
    std::vector<Pricing> pricings; ///< one, but for the global buffer's temporal loops
};

class Program {
public:
    /// The space has no obstacle, and outlives the program.
    explicit Program(const SearchSpace& space);

    [[nodiscard]] const SearchSpace& space() const { return m_space; }
    /// Innermost first.
    [[nodiscard]] const std::vector<Stage>& stages() const { return m_stages; }
    /// Has every level's bypasses.
    [[nodiscard]] const Schedule& start() const { return m_start; }

    [[nodiscard]] bool allows(const Stage& stage, Dimension dimension, std::int64_t factor) const;
    /// What a level's tile adds to the objective, or `impossible` if it breaks a constraint.
    [[nodiscard]] Score scoreOf(std::size_t level, const Tile& tile, const Filter& filter) const;

    /// CoSA counts too few inputs, so a solution may overflow a buffer. This shrinks the inputs' share of each such
    /// buffer by as much as their true tile exceeds it. Returns false if all tiles fit.
    bool tighten(const Schedule& solution);
    /// From now on, tiles need only fit their buffers, at their true sizes and in any shares.
    void dropShares() { m_hasShares = false; }

private:
    struct Size {
        double values = 1;
        Score log = 0;
    };

    void addStages(std::size_t level);
    [[nodiscard]] Pricing pricingOf(Slot slot, const std::vector<Dimension>& innermost = {}) const;
    [[nodiscard]] double shareOf(std::size_t level, Tensor tensor) const;
    [[nodiscard]] Size sizeOf(std::size_t level, Tensor tensor, const Tile& tile, const Filter& filter) const;

    const SearchSpace& m_space;
    Schedule m_start;
    std::size_t m_global = 0; ///< the outermost buffer, or the outermost level if there is no buffer
    std::array<Factor, 2> m_strides;
    std::vector<Stage> m_stages;
    std::vector<std::array<double, tensorCount>> m_shares; ///< in values, by level
    bool m_hasShares = true;
};

} // namespace accelscope::spatial::cosa
