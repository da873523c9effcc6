#pragma once

#include "core/base/checked.h"

#include <cstdint>

namespace accelscope::systolic {

/// An m x k matrix of inputs times a k x n matrix of weights.
struct Gemm {
    std::int64_t m = 1;
    std::int64_t n = 1;
    std::int64_t k = 1;
};

struct ArrayShape {
    std::int64_t rows = 1;
    std::int64_t columns = 1;
};

/// Cycles of an output-stationary array when operands always arrive on time. m lies along the rows and n along the
/// columns. Folds do not overlap, a partial fold costs as much as a full one, and results drain behind the next fold.
[[nodiscard]] inline std::int64_t outputStationaryCycles(const Gemm& gemm, ArrayShape array)
{
    const std::int64_t folds = checkedMultiply(ceilDiv(gemm.m, array.rows), ceilDiv(gemm.n, array.columns));
    const std::int64_t skew = checkedAdd(array.rows, array.columns) - 2;
    return checkedMultiply(folds, checkedAdd(gemm.k, skew));
}

} // namespace accelscope::systolic
