#pragma once

#include <cstddef>

namespace accelscope::spatial::ceiba {

struct MatrixView {
    const float* values = nullptr;
    std::size_t rowStride = 0;
    std::size_t columnStride = 1;

    [[nodiscard]] MatrixView transposed() const { return {values, columnStride, rowStride}; }
};

constexpr std::size_t columnMultiple = 16;

/// sums += left x right.
struct Product {
    float* sums = nullptr;
    std::size_t stride = 0; ///< from one row of the sums to the next
    std::size_t rows = 0;
    std::size_t columns = 0; ///< a multiple of columnMultiple
    std::size_t depth = 0;
    MatrixView left;
    MatrixView right;
};

/// Each sum takes its terms one at a time, in order of depth, and each term is rounded before it is added. Vectors run
/// across different sums. So the bits are those of the plain triple loop, whatever the blocks and the processor.
void addProduct(const Product& product);

/// The same with the 128-bit vectors that every processor has. addProduct takes AVX2's where it can.
void addProductNarrowly(const Product& product);

} // namespace accelscope::spatial::ceiba
