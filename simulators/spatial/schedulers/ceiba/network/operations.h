#pragma once

#include "core/base/random.h"
#include "simulators/spatial/schedulers/ceiba/network/product.h"

#include <cstring>
#include <utility>
#include <vector>

// The parts of a Transformer, each with its derivative. Every width is a multiple of columnMultiple.
namespace accelscope::spatial::ceiba {

using Floats = std::vector<float>;
using Quad = float __attribute__((vector_size(16)));

[[nodiscard]] inline Quad quadAt(const float* values)
{
    Quad quad;
    std::memcpy(&quad, values, sizeof quad);
    return quad;
}

inline void setQuad(float* values, Quad quad)
{
    std::memcpy(values, &quad, sizeof quad);
}

[[nodiscard]] inline float total(Quad quad)
{
    return (quad[0] + quad[2]) + (quad[1] + quad[3]);
}

/// Its order of summation is fixed.
[[nodiscard]] inline float dot(const float* a, const float* b, std::size_t width)
{
    Quad sums{};
    for (std::size_t at = 0; at < width; at += columnMultiple) {
        const auto term = [&](std::size_t offset) { return quadAt(a + at + offset) * quadAt(b + at + offset); };
        sums += (term(0) + term(4)) + (term(8) + term(12));
    }
    return total(sums);
}

inline void addScaled(float* sums, float factor, const float* values, std::size_t width)
{
    for (std::size_t first = 0; first < width; first += columnMultiple) {
#pragma GCC unroll 4
        for (std::size_t offset = 0; offset < columnMultiple; offset += 4) {
            setQuad(sums + first + offset, quadAt(sums + first + offset) + factor * quadAt(values + first + offset));
        }
    }
}

/// A row for each token. Rows are added as sequences grow, and start as zeros.
class Matrix {
public:
    /// Long rows are padded, or else a column would fall into a few sets of the cache.
    explicit Matrix(std::size_t width) : m_width(width), m_stride(width < 128 ? width : width + columnMultiple) {}

    [[nodiscard]] std::size_t width() const { return m_width; }
    [[nodiscard]] std::size_t stride() const { return m_stride; }
    [[nodiscard]] std::size_t rows() const { return m_rows; }
    [[nodiscard]] float* row(std::size_t index) { return m_values.data() + index * m_stride; }
    [[nodiscard]] const float* row(std::size_t index) const { return m_values.data() + index * m_stride; }

    /// Returns the first of the added rows.
    std::size_t growTo(std::size_t rows)
    {
        m_values.resize(rows * m_stride);
        return std::exchange(m_rows, rows);
    }
    void zero(std::size_t rows)
    {
        m_values.assign(rows * m_stride, 0);
        m_rows = rows;
    }

private:
    std::size_t m_width;
    std::size_t m_stride;
    std::size_t m_rows = 0;
    Floats m_values;
};

/// All that a network learns, in one list. Each part knows its offset.
struct WeightStore {
    Floats values;
    Floats gradient;

    /// Adds a matrix, drawn as Glorot and Bengio (2010) do, and returns its offset.
    std::size_t addXavier(std::size_t rows, std::size_t columns, Random& random);
    std::size_t addUniform(std::size_t count, double limit, Random& random);
};

class Linear {
public:
    Linear(WeightStore& weights, std::size_t inputs, std::size_t outputs, bool hasBias, Random& random);

    /// Gives the output the rows that it lacks.
    void extend(const WeightStore& weights, const Matrix& input, Matrix& output) const;
    /// Adds to the gradients of the weights and of the input.
    void backward(WeightStore& weights, const Matrix& input, const Matrix& ofOutput, Matrix& ofInput) const;

private:
    std::size_t m_matrix;
    std::size_t m_bias = 0;
    bool m_hasBias;
};

/// Normalises the sum of `addend` and a residual (Ba et al., 2016), and keeps what its derivative needs.
class LayerNorm {
public:
    LayerNorm(WeightStore& weights, std::size_t width);

    void clear();
    /// Gives the output the rows that it lacks, and spoils those of `addend`.
    void extend(const WeightStore& weights, const Matrix* residual);
    /// Adds to the gradient of the weights, and turns that of the output into that of the sum.
    void backward(WeightStore& weights, Matrix& gradient) const;

    Matrix addend;
    Matrix output;

private:
    std::size_t m_gain; ///< the bias follows it
    Floats m_inverseDeviations;
};

} // namespace accelscope::spatial::ceiba
