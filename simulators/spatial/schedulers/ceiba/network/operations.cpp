#include "simulators/spatial/schedulers/ceiba/network/operations.h"

#include <algorithm>
#include <cmath>

namespace accelscope::spatial::ceiba {

std::size_t WeightStore::addXavier(std::size_t rows, std::size_t columns, Random& random)
{
    return addUniform(rows * columns, std::sqrt(6 / static_cast<double>(rows + columns)), random);
}

std::size_t WeightStore::addUniform(std::size_t count, double limit, Random& random)
{
    const std::size_t offset = values.size();
    values.resize(offset + count);
    std::generate_n(&values[offset], count, [&] { return static_cast<float>(random.uniform(-limit, limit)); });
    return offset;
}

Linear::Linear(WeightStore& weights, std::size_t inputs, std::size_t outputs, bool hasBias, Random& random)
    : m_matrix(weights.addXavier(inputs, outputs, random)), m_hasBias(hasBias)
{
    if (hasBias) { // as PyTorch draws it
        m_bias = weights.addUniform(outputs, 1 / std::sqrt(static_cast<double>(inputs)), random);
    }
}

void Linear::extend(const WeightStore& weights, const Matrix& input, Matrix& output) const
{
    const std::size_t first = output.growTo(input.rows());
    for (std::size_t row = first; m_hasBias && row < output.rows(); ++row) {
        addScaled(output.row(row), 1, &weights.values[m_bias], output.width());
    }
    addProduct({.sums = output.row(first),
                .stride = output.stride(),
                .rows = output.rows() - first,
                .columns = output.width(),
                .depth = input.width(),
                .left = {input.row(first), input.stride()},
                .right = {&weights.values[m_matrix], output.width()}});
}

void Linear::backward(WeightStore& weights, const Matrix& input, const Matrix& ofOutput, Matrix& ofInput) const
{
    const std::size_t outputs = ofOutput.width();
    for (std::size_t row = 0; m_hasBias && row < input.rows(); ++row) {
        addScaled(&weights.gradient[m_bias], 1, ofOutput.row(row), outputs);
    }
    addProduct({.sums = &weights.gradient[m_matrix],
                .stride = outputs,
                .rows = input.width(),
                .columns = outputs,
                .depth = input.rows(),
                .left = MatrixView{input.row(0), input.stride()}.transposed(),
                .right = {ofOutput.row(0), ofOutput.stride()}});
    addProduct({.sums = ofInput.row(0),
                .stride = ofInput.stride(),
                .rows = input.rows(),
                .columns = input.width(),
                .depth = outputs,
                .left = {ofOutput.row(0), ofOutput.stride()},
                .right = MatrixView{&weights.values[m_matrix], outputs}.transposed()});
}

LayerNorm::LayerNorm(WeightStore& weights, std::size_t width)
    : addend(width), output(width), m_gain(weights.values.size())
{
    weights.values.resize(m_gain + width, 1);
    weights.values.resize(m_gain + 2 * width, 0);
}

void LayerNorm::clear()
{
    addend.zero(0);
    output.zero(0);
    m_inverseDeviations.clear();
}

void LayerNorm::extend(const WeightStore& weights, const Matrix* residual)
{
    constexpr float epsilon = 1e-6F;
    const std::size_t width = output.width();
    const float share = 1 / static_cast<float>(width);
    const float* const gain = &weights.values[m_gain];
    for (std::size_t row = output.growTo(addend.rows()); row < output.rows(); ++row) {
        float* const sum = addend.row(row); // it ends normalised
        float* const result = output.row(row);
        if (residual != nullptr) {
            addScaled(sum, 1, residual->row(row), width);
        }
        Quad sums{};
        for (std::size_t at = 0; at < width; at += 4) {
            sums += quadAt(sum + at);
        }
        const float mean = total(sums) * share;
        for (std::size_t at = 0; at < width; at += 4) {
            setQuad(sum + at, quadAt(sum + at) - mean);
        }
        const float scale = 1 / std::sqrt(dot(sum, sum, width) * share + epsilon);
        for (std::size_t at = 0; at < width; at += 4) {
            const Quad normal = quadAt(sum + at) * scale;
            setQuad(sum + at, normal);
            setQuad(result + at, normal * quadAt(gain + at) + quadAt(gain + width + at));
        }
        m_inverseDeviations.push_back(scale);
    }
}

void LayerNorm::backward(WeightStore& weights, Matrix& gradient) const
{
    const std::size_t width = output.width();
    const float share = 1 / static_cast<float>(width);
    const float* const gain = &weights.values[m_gain];
    float* const ofGain = &weights.gradient[m_gain];
    for (std::size_t row = 0; row < output.rows(); ++row) {
        const float* const normal = addend.row(row);
        float* const values = gradient.row(row);
        addScaled(ofGain + width, 1, values, width);
        Quad sums{};
        for (std::size_t at = 0; at < width; at += 4) {
            setQuad(ofGain + at, quadAt(ofGain + at) + quadAt(values + at) * quadAt(normal + at));
            const Quad ofNormal = quadAt(values + at) * quadAt(gain + at);
            setQuad(values + at, ofNormal);
            sums += ofNormal;
        }
        const float mean = total(sums) * share;
        const float along = dot(values, normal, width) * share;
        const float scale = m_inverseDeviations[row];
        for (std::size_t at = 0; at < width; at += 4) {
            setQuad(values + at, (quadAt(values + at) - mean - along * quadAt(normal + at)) * scale);
        }
    }
}

} // namespace accelscope::spatial::ceiba
