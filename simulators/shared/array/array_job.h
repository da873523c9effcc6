#pragma once

#include "core/workload/layer.h"
#include "simulators/shared/array/array_timing.h"

namespace accelscope::systolic {

/// A compute layer as the array sees it. It does not depend on the hardware.
struct ArrayJob {
    Gemm gemm;
    std::int64_t groups = 1; ///< products with operands of their own: groups, heads or directions
    std::int64_t steps = 1;  ///< of each group: products with the same weights, each waiting for the one before
    std::int64_t inputWords =
        1; ///< that one product touches; a convolution's windows share words, and padding has none
    std::int64_t outputWords = 1;   ///< that one product leaves; a recurrent layer's gates never leave the chip
    std::int64_t inputRowWords = 1; ///< that lie together in DRAM: a pixel's channels, or a row of the matrix
    std::int64_t outputRowWords = 1;
    int inputBits = 8;
    int filterBits = 8;
    int outputBits = 8;
    // With N:M weights, gemm.k counts only those that are kept.
    std::int64_t prunedDepth = 0; ///< the rest of k, whose inputs are still fed to the array
    int indexBits = 0;            ///< of each weight's place in its block

    [[nodiscard]] int storedFilterBits() const { return filterBits + indexBits; }
    [[nodiscard]] std::int64_t products() const { return checkedMultiply(groups, steps); }

    friend auto operator<=>(const ArrayJob&, const ArrayJob&) = default;
};

/// Under SCALE-Sim's convention, a convolution's output size rounds up.
[[nodiscard]] ArrayJob lowerLayer(const Layer& layer, Convention convention);

/// Leaves out the zero weights. A last, short block keeps as many as a whole one, if it has them.
[[nodiscard]] ArrayJob pruned(ArrayJob job, StructuredSparsity sparsity);

/// How many of the input's positions along the axis lie under some tap of some window.
[[nodiscard]] std::int64_t coveredPositions(const WindowAxis& axis);

} // namespace accelscope::systolic
