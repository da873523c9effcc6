#pragma once

#include "simulators/spatial/model/problem.h"
#include "simulators/spatial/model/sparse_cost.h"

#include <optional>
#include <vector>

namespace accelscope::spatial {

/// Words are those of one instance. Under uneven tiles, they are the mean over those in use, rounded up.
struct TensorCost {
    std::int64_t tile = 0;
    std::int64_t reads = 0;
    std::int64_t fills = 0;
    std::int64_t updates = 0;
};

struct LevelCost {
    std::int64_t instances = 0;                  ///< in use
    std::int64_t transferCycles = 0;             ///< that its bandwidth needs
    std::array<TensorCost, tensorCount> tensors; ///< all zero for a tensor that bypasses it
};

/// The first reason why a schedule is invalid, in the order in which Timeloop checks.
struct Violation {
    enum class Cause { None, Factors, Capacity, Instances, MeshX, MeshY, Metadata };

    Cause cause = Cause::None;
    Dimension dimension = R;          ///< for Factors
    std::optional<std::size_t> level; ///< for the others; none for the MAC units
    std::int64_t needed = 0;
    std::int64_t limit = 0;
};

struct Cost {
    Violation violation; ///< if there is one, the rest means nothing

    std::int64_t cycles = 0;
    std::int64_t computeCycles = 0;
    std::optional<std::size_t> limitingLevel; ///< none if the MAC units set the pace
    double energyPj = 0;                      ///< with the wires, leakage and clock
    std::int64_t macUnits = 0;                ///< in use
    std::vector<LevelCost> levels;
    std::optional<SparseCost> sparse; ///< if the hardware makes use of zeros

    // Timeloop accepts these two, but no hardware would give its figures.
    std::optional<std::size_t> overrunLevel;    ///< spreads work over more children than it is wired to
    std::optional<std::size_t> falseReuseLevel; ///< is filled with fewer inputs than it really needs

    /// It is all zero for a dense layer.
    [[nodiscard]] const SparseTensorCost& sparseAt(std::size_t level, Tensor tensor) const
    {
        static const SparseTensorCost none;
        return sparse ? sparse->levels[level][tensor] : none;
    }
    [[nodiscard]] bool isValid() const { return violation.cause == Violation::Cause::None; }
    [[nodiscard]] bool isBuildable() const { return isValid() && !overrunLevel && !falseReuseLevel; }
};

} // namespace accelscope::spatial
