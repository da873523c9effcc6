#pragma once

#include "simulators/shared/array/array_cost.h"
#include "tests/simulators/systolic/cell_array.h"

namespace accelscope::testing {

/// A product whose operands are matrices of DRAM addresses, so that a convolution's windows can share words.
struct AddressedProduct {
    static constexpr std::int64_t padding = -1;

    Matrix input;  ///< m x k
    Matrix filter; ///< k x n
};

struct SlowSetup {
    systolic::ArrayDesign design; ///< its channel is not used
    systolic::Dataflow dataflow = systolic::Dataflow::WeightStationary;
    systolic::ArrayJob precision;  ///< only its bits are used
    std::int64_t bitsPerCycle = 0; ///< 0 for unlimited, which overlapped loading needs
};

struct SlowOutcome {
    std::vector<Matrix> results; ///< as they lie in DRAM at the end
    std::int64_t computeCycles = 0;
    std::int64_t stallCycles = 0;
    systolic::SramTraffic sram;
    systolic::DramTraffic dram;
};

/// Runs the products cycle by cycle. Every word really moves from `dram` through an SRAM into the cells and back, and
/// one that is used before it has arrived throws std::out_of_range.
[[nodiscard]] SlowOutcome runSlowly(const std::vector<AddressedProduct>& products,
                                    const std::vector<std::int64_t>& dram, const SlowSetup& setup);

} // namespace accelscope::testing
