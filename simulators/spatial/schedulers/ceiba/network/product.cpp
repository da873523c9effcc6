#include "simulators/spatial/schedulers/ceiba/network/product.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace accelscope::spatial::ceiba {
namespace {

// A tile of sums is four rows of two vectors, and stays in registers. A panel of the right operand, as wide as a tile,
// stays in the first cache, and a block of the left one in the second.
constexpr std::size_t tileRows = 4;
constexpr std::size_t blockDepth = 256;
constexpr std::size_t blockRows = 256;

/// Its functions are inlined, so that they take the instruction set of their caller.
template <typename Vector>
class Kernel {
public:
    [[gnu::always_inline]] void run(const Product& product)
    {
        for (std::size_t first = 0; first < product.depth; first += blockDepth) {
            m_first = first;
            m_depth = std::min(blockDepth, product.depth - first);
            for (std::size_t top = 0; top < product.rows; top += blockRows) {
                const std::size_t bottom = std::min(top + blockRows, product.rows);
                for (std::size_t column = 0; column < product.columns; column += 2 * lanes) {
                    pack(product.right, column);
                    std::size_t row = top;
                    for (; row + tileRows <= bottom; row += tileRows) {
                        addTile<tileRows>(product, row, column);
                    }
                    for (; row < bottom; ++row) {
                        addTile<1>(product, row, column);
                    }
                }
            }
        }
    }

private:
    static constexpr std::size_t lanes = sizeof(Vector) / sizeof(float);

    struct Strip {
        Vector low;
        Vector high;
    };

    [[gnu::always_inline]] void pack(const MatrixView& right, std::size_t column)
    {
        const float* from = right.values + m_first * right.rowStride + column * right.columnStride;
        const std::size_t stride = right.columnStride;
        for (std::size_t term = 0; term < m_depth; ++term, from += right.rowStride) {
            float* to = &m_panel[term * 2 * lanes];
            if (stride == 1) {
                std::memcpy(to, from, sizeof(Strip));
                continue;
            }
#pragma GCC unroll 16
            for (std::size_t lane = 0; lane < 2 * lanes; ++lane) {
                to[lane] = from[lane * stride];
            }
        }
    }

    template <std::size_t Rows>
    [[gnu::always_inline]] void addTile(const Product& product, std::size_t row, std::size_t column) const
    {
        const MatrixView left = product.left;
        const std::size_t stride = product.stride;
        float* const corner = product.sums + row * stride + column;
        const std::size_t next = row + 2 * Rows <= product.rows ? Rows * stride : 0;
        std::array<Strip, Rows> tile;
#pragma GCC unroll 4
        for (std::size_t at = 0; at < Rows; ++at) {
            load(tile[at], corner + at * stride);
            __builtin_prefetch(corner + next + at * stride);
        }
        const float* const factors = left.values + row * left.rowStride + m_first * left.columnStride;
        for (std::size_t term = 0; term < m_depth; ++term) {
            Strip strip;
            load(strip, &m_panel[term * 2 * lanes]);
#pragma GCC unroll 4
            for (std::size_t at = 0; at < Rows; ++at) {
                const float factor = factors[at * left.rowStride + term * left.columnStride];
                tile[at].low += factor * strip.low;
                tile[at].high += factor * strip.high;
            }
        }
#pragma GCC unroll 4
        for (std::size_t at = 0; at < Rows; ++at) {
            const Vector low = tile[at].low;
            const Vector high = tile[at].high;
            std::memcpy(corner + at * stride, &low, sizeof low);
            std::memcpy(corner + at * stride + lanes, &high, sizeof high);
        }
    }

    /// It copies a vector at a time, so that the strip can stay in registers.
    [[gnu::always_inline]] static void load(Strip& strip, const float* from)
    {
        Vector low;
        Vector high;
        std::memcpy(&low, from, sizeof low);
        std::memcpy(&high, from + lanes, sizeof high);
        strip.low = low;
        strip.high = high;
    }

    alignas(sizeof(Strip)) std::array<float, blockDepth * 2 * lanes> m_panel;
    std::size_t m_first = 0; ///< the panel's first term
    std::size_t m_depth = 0;
};

using NarrowVector = float __attribute__((vector_size(16)));

#ifdef __x86_64__
using WideVector = float __attribute__((vector_size(32)));

[[gnu::target("avx2")]] void addProductWidely(const Product& product)
{
    Kernel<WideVector> kernel;
    kernel.run(product);
}
#endif

} // namespace

void addProductNarrowly(const Product& product)
{
    Kernel<NarrowVector> kernel;
    kernel.run(product);
}

void addProduct(const Product& product)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        addProductWidely(product);
        return;
    }
#endif
    addProductNarrowly(product);
}

} // namespace accelscope::spatial::ceiba
