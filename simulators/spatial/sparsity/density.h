#pragma once

#include "simulators/spatial/model/problem.h"

namespace accelscope::spatial {

/// How many of a tensor's values are not zero, and how they lie. Tensors are independent of each other.
struct Density {
    enum class Distribution {
        Uniform,        ///< every placement of the nonzeros is as likely as any other
        FixedStructured ///< n values hold the floor or the ceiling of n x share nonzeros, as under N:M pruning
    };

    double share = 1;
    Distribution distribution = Distribution::Uniform;

    /// The chance that a tile of so many values, in a tensor of `total`, holds a nonzero.
    [[nodiscard]] double chanceOfAny(std::int64_t values, std::int64_t total) const;
    /// The mean number of blocks that the tile's nonzeros fill or begin to fill. Its time grows with `values`.
    [[nodiscard]] double meanBlocks(std::int64_t values, std::int64_t total, std::int64_t blockSize) const;

    friend auto operator<=>(const Density&, const Density&) = default;
};

using Densities = std::array<Density, tensorCount>;

[[nodiscard]] bool hasZeros(const Densities& densities);

/// An expected count, rounded. A product such as 230,400 x 0.275 counts as the whole number that it stands for.
[[nodiscard]] std::int64_t countAbove(double expected);
[[nodiscard]] std::int64_t countBelow(double expected);

} // namespace accelscope::spatial
