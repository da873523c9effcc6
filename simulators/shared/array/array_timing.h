#pragma once

#include "core/base/checked.h"

#include <compare>
#include <cstdint>
#include <string_view>

namespace accelscope::systolic {

/// An m x k matrix of inputs times a k x n matrix of weights.
struct Gemm {
    std::int64_t m = 1;
    std::int64_t n = 1;
    std::int64_t k = 1;

    friend auto operator<=>(const Gemm&, const Gemm&) = default;
};

struct ArrayShape {
    std::int64_t rows = 1;
    std::int64_t columns = 1;
};

enum class Dataflow { WeightStationary, OutputStationary, InputStationary };

enum class Convention {
    Physical, ///< elapsed cycles and true counts
    ScaleSim, ///< SCALE-Sim 3.0's figures, oddities included
};

/// "ws", "os" or "is".
[[nodiscard]] std::string_view dataflowName(Dataflow dataflow);

/// A product laid on the array. Two of its dimensions are cut into folds, and the third streams through in time. A
/// tile is one row fold of one column fold, and a part-filled tile takes as long as a full one.
struct Tiling {
    std::int64_t alongRows = 1;
    std::int64_t alongColumns = 1;
    std::int64_t inTime = 1;
    std::int64_t rowFolds = 1;
    std::int64_t columnFolds = 1;
    std::int64_t tileCycles = 1; ///< of one tile alone, with its fill and drain
    std::int64_t period = 1;     ///< from the start of one tile to that of the next

    [[nodiscard]] std::int64_t tiles() const { return checkedMultiply(rowFolds, columnFolds); }
};

/// With `overlapsLoading`, cells have a second register, into which the next tile's stationary operand shifts while
/// this tile streams. An output-stationary array loads nothing, so it does not change.
/// A `gang` is a grid of such arrays in lockstep, which share each tile between them.
[[nodiscard]] Tiling tile(const Gemm& gemm, ArrayShape array, Dataflow dataflow, Convention convention,
                          bool overlapsLoading, ArrayShape gang = {});

} // namespace accelscope::systolic
