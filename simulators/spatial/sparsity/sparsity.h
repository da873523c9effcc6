#pragma once

#include "simulators/spatial/model/architecture.h"
#include "simulators/spatial/sparsity/format.h"

namespace accelscope::spatial {

enum class Saving { None, Gating, Skipping };

/// An access to the target is gated or skipped if the matching tile of one of the other tensors is all zeros.
struct SparseRule {
    Saving saving = Saving::Gating;
    std::size_t level = 0; ///< if the target bypasses it, the next level up that keeps the target
    Tensor target = Weights;
    Mask conditions = 0;
};

/// A level hands only the nonzeros of a tensor to its children, so more spatial positions fit than there are children.
struct SpatialSkipping {
    std::size_t level = 0;
    Tensor condition = Weights;
};

/// What an architecture does about zeros.
struct SparseFeatures {
    /// Whose accounting holds. docs/simulators/sparsity.md lists where Sparseloop's differs from hardware.
    enum class Convention { Physical, Sparseloop3, Sparseloop4 };

    Convention convention = Convention::Physical;
    std::vector<std::array<Format, tensorCount>> formats; ///< for each level
    std::vector<SparseRule> rules;
    Saving ofMacs = Saving::None; ///< with a zero operand, that no rule has removed
    std::optional<SpatialSkipping> spatial;

    [[nodiscard]] bool followsSparseloop() const { return convention != Convention::Physical; }
};

/// Gating is Eyeriss's: a zero in the sparser operand gates the read of the other, and a zero in either gates the MAC.
/// Skipping stores each operand that has zeros as a bitmask and its nonzeros, and skips all work for a zero product.
[[nodiscard]] SparseFeatures featuresFor(Saving saving, std::size_t levelCount, const Densities& densities);

/// The zeros of one layer, and what one architecture does about them.
class Sparsity {
public:
    /// The architecture must outlive it.
    Sparsity(const Architecture& architecture, const Problem& problem, const Densities& densities,
             SparseFeatures features);

    [[nodiscard]] const SparseFeatures& features() const { return m_features; }
    [[nodiscard]] const Density& density(Tensor tensor) const { return m_densities[tensor]; }
    /// The dense counts come from this architecture. Levels that compress have no limit on their capacity there, and
    /// spatial skipping has its extra positions as children, along X unless the fan-out has only Y.
    [[nodiscard]] const Architecture& roomier() const { return m_roomier; }

    /// The words that a tile takes if so much of it is stored. Sparseloop keeps metadata apart. Our bitmasks lie among
    /// the values, and a tile that would grow by its mask is held as it is.
    [[nodiscard]] std::int64_t storedWords(std::size_t level, Tensor tensor, std::int64_t values, double share) const;
    /// No order of the loops makes the tiles of these tensors take more at the level.
    [[nodiscard]] std::int64_t keptWords(std::size_t level, Mask kept, const Extents& tile) const;

    /// Whether each schedule is as valid and as fast as without zeros.
    [[nodiscard]] bool keepsDenseCycles() const;
    /// The least share of the MACs that do work, under any schedule.
    [[nodiscard]] double leastActualMacs() const;
    /// The least share of the MACs that take a cycle.
    [[nodiscard]] double leastTimedMacs() const { return keepsDenseCycles() ? 1 : leastActualMacs(); }
    /// The least share of a tensor's dense accesses to a level that is left, if `keptBelow` is the nearest level below
    /// that is sure to keep the tensor.
    [[nodiscard]] double leastAccesses(std::size_t level, Tensor tensor, std::optional<std::size_t> keptBelow) const;

private:
    [[nodiscard]] double shareOf(Mask tensors) const;

    const Architecture& m_architecture;
    Problem m_problem;
    Densities m_densities;
    SparseFeatures m_features;
    Architecture m_roomier;
};

} // namespace accelscope::spatial
