#pragma once

#include "simulators/spatial/search/search_space.h"

namespace accelscope::spatial {

/// Numbers every tile whose extents divide the layer's. The number of a product of tiles is the sum of theirs, so a
/// tile comes after all that divide it.
class TileLattice {
public:
    using Index = std::uint32_t;

    /// One extent of one dimension.
    struct Divisor {
        std::int64_t value = 1;
        std::int64_t rest = 1;  ///< the layer's size over it
        Index index = 0;        ///< of the tile that has only this extent
        std::uint64_t bits = 0; ///< its primes' powers in unary, so that one divides another if its bits are a subset
    };

    struct Tile {
        Extents extents = unitExtents;
        Extents rest = unitExtents;
        std::uint64_t bits = 0;
        std::uint64_t restBits = 0;
    };

    [[nodiscard]] static double sizeFor(const Problem& problem);

    /// The problem must have at most 2^20 tiles.
    explicit TileLattice(const Problem& problem);

    [[nodiscard]] Index size() const { return m_size; }
    [[nodiscard]] Tile tileAt(Index index) const;
    /// The divisors come in the order of their indices.
    [[nodiscard]] const std::vector<Divisor>& divisors(Dimension dimension) const { return m_divisors[dimension]; }
    [[nodiscard]] const Divisor& divisor(Dimension dimension, std::int64_t value) const;

private:
    std::array<std::vector<Divisor>, dimensionCount> m_divisors;
    std::array<std::uint64_t, dimensionCount> m_reciprocals{}; ///< of the number of tiles up to each dimension
    Mask m_longDimensions;                                     ///< those of a size above 1
    Index m_size = 1;
};

/// A spatial unrolling is one choice of a level's spatial factors.
struct Unrolling {
    Extents factors = unitExtents;
    std::int64_t children = 1;
    Mask alongY = 0;
    TileLattice::Index index = 0;
    std::uint64_t bits = 0;
};

/// Lists the unrollings that the fan-out and the constraints allow, the widest first.
[[nodiscard]] std::vector<Unrolling> allUnrollings(const SearchSpace& space, const TileLattice& lattice,
                                                   std::size_t level);

} // namespace accelscope::spatial
