#include "simulators/spatial/schedulers/ceiba/network/encoder.h"

#include "core/base/portable_math.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace accelscope::spatial::ceiba {
namespace {

constexpr double dropout = 0.1;
constexpr auto survivorScale = static_cast<float>(1 / (1 - dropout));
constexpr double positionBase = 10'000;

/// By Taylor's series, since the C library's last bits vary. For angles up to 1.
std::pair<double, double> sineAndCosine(double angle)
{
    double sine = 1;
    double cosine = 1;
    for (int power = 20; power > 0; power -= 2) {
        sine = 1 - sine * angle * angle / (power * (power + 1));
        cosine = 1 - cosine * angle * angle / (power * (power - 1));
    }
    return {sine * angle, cosine};
}

void softmax(std::span<float> scores)
{
    const float largest = std::ranges::max(scores);
    float sum = 0;
    for (float& score : scores) {
        score = static_cast<float>(portable::exp(score - largest));
        sum += score;
    }
    const float scale = 1 / sum;
    for (float& score : scores) {
        score *= scale;
    }
}

/// Zeroes the values whose gates are not positive: the ReLU, and its derivative.
void gate(Matrix& values, const Matrix& gates, std::size_t firstRow)
{
    const std::size_t width = values.width();
    for (std::size_t row = firstRow; row < values.rows(); ++row) {
        float* const own = values.row(row);
        const float* const gating = gates.row(row);
        for (std::size_t at = 0; at < width; at += 4) {
            setQuad(own + at, quadAt(gating + at) > Quad{} ? quadAt(own + at) : Quad{});
        }
    }
}

} // namespace

Encoder::Layer::Layer(const EncoderShape& shape, WeightStore& weights, Random& random)
    : query(weights, shape.width, shape.width, false, random), key(weights, shape.width, shape.width, false, random),
      value(weights, shape.width, shape.width, false, random),
      projection(weights, shape.width, shape.width, false, random),
      widening(weights, shape.width, shape.feedForward, true, random),
      narrowing(weights, shape.feedForward, shape.width, true, random), firstNorm(weights, shape.width),
      secondNorm(weights, shape.width), queries(shape.width), keys(shape.width), values(shape.width),
      mixed(shape.width), hidden(shape.feedForward)
{
}

Encoder::Encoder(const EncoderShape& shape, WeightStore& weights, Random& random)
    : m_shape(shape), m_weights(weights), m_inputNorm(weights, shape.width), m_positions(shape.width),
      m_lastAskers(shape.width), m_ofStream(shape.width), m_ofHidden(shape.feedForward), m_ofMixed(shape.width),
      m_ofQueries(shape.width), m_ofKeys(shape.width), m_ofValues(shape.width)
{
    for (std::size_t layer = 0; layer < shape.layers; ++layer) {
        m_layers.emplace_back(shape, weights, random);
    }
    for (std::size_t column = 0; column < shape.width; column += 2) {
        const auto [sine, cosine] =
            sineAndCosine(portable::pow(positionBase, -static_cast<double>(column) / static_cast<double>(shape.width)));
        m_turns.insert(m_turns.end(), {sine, cosine});
        m_phases.insert(m_phases.end(), {0.0, 1.0});
    }
}

void Encoder::clear()
{
    m_sequences.clear();
    m_tokens.clear();
    m_outputTokens.clear();
    m_inputNorm.clear();
    m_lastAskers.zero(0);
    for (Layer& layer : m_layers) {
        for (Matrix* matrix : {&layer.queries, &layer.keys, &layer.values, &layer.mixed, &layer.hidden}) {
            matrix->zero(0);
        }
        layer.firstNorm.clear();
        layer.secondNorm.clear();
        layer.attention.clear();
    }
}

std::size_t Encoder::addSequence()
{
    m_sequences.emplace_back();
    return m_sequences.size() - 1;
}

void Encoder::addPosition()
{
    float* const row = m_positions.row(m_positions.growTo(m_positions.rows() + 1));
    for (std::size_t column = 0; column < m_shape.width; column += 2) {
        const double sine = m_phases[column];
        const double cosine = m_phases[column + 1];
        row[column] = static_cast<float>(sine);
        row[column + 1] = static_cast<float>(cosine);
        m_phases[column] = sine * m_turns[column + 1] + cosine * m_turns[column];
        m_phases[column + 1] = cosine * m_turns[column + 1] - sine * m_turns[column];
    }
}

float* Encoder::addToken(std::size_t sequence, std::uint64_t seed)
{
    const std::size_t position = length(sequence);
    if (position == m_positions.rows()) {
        addPosition();
    }
    m_sequences[sequence].push_back(m_tokens.size());
    m_tokens.push_back({sequence, position, seed});
    float* const input = m_inputNorm.addend.row(m_inputNorm.addend.growTo(m_tokens.size()));
    std::copy_n(m_positions.row(position), m_shape.width, input);
    return input;
}

const Matrix& Encoder::inputOf(std::size_t layer) const
{
    return layer == 0 ? m_inputNorm.output : m_layers[layer - 1].secondNorm.output;
}

const Encoder::Token& Encoder::asker(std::size_t layer, std::size_t index) const
{
    return m_tokens[isLast(layer) ? m_outputTokens[index] : index];
}

std::span<const std::size_t> Encoder::seenBy(const Token& token) const
{
    const std::span tokens(m_sequences[token.sequence]);
    return m_shape.isCausal ? tokens.first(token.position + 1) : tokens;
}

void Encoder::forward()
{
    m_inputNorm.extend(m_weights, nullptr);
    for (std::size_t index = 0; index < m_layers.size(); ++index) {
        Layer& layer = m_layers[index];
        const Matrix& input = inputOf(index);
        if (isLast(index)) {
            for (std::size_t row = m_lastAskers.growTo(m_outputTokens.size()); row < m_lastAskers.rows(); ++row) {
                std::copy_n(input.row(m_outputTokens[row]), m_shape.width, m_lastAskers.row(row));
            }
        }
        const Matrix& askers = isLast(index) ? m_lastAskers : input;
        layer.query.extend(m_weights, askers, layer.queries);
        layer.key.extend(m_weights, input, layer.keys);
        layer.value.extend(m_weights, input, layer.values);
        attend(index);
        layer.projection.extend(m_weights, layer.mixed, layer.firstNorm.addend);
        layer.firstNorm.extend(m_weights, &askers);

        const std::size_t first = layer.hidden.rows();
        layer.widening.extend(m_weights, layer.firstNorm.output, layer.hidden);
        gate(layer.hidden, layer.hidden, first);
        layer.narrowing.extend(m_weights, layer.hidden, layer.secondNorm.addend);
        layer.secondNorm.extend(m_weights, &layer.firstNorm.output);
    }
}

void Encoder::attend(std::size_t index)
{
    Layer& layer = m_layers[index];
    const std::size_t size = m_shape.width / m_shape.heads;
    const float scale = 1 / std::sqrt(static_cast<float>(size));
    for (std::size_t row = layer.mixed.growTo(layer.queries.rows()); row < layer.mixed.rows(); ++row) {
        const Token& token = asker(index, row);
        const std::span<const std::size_t> seen = seenBy(token);
        Random random(token.seed, index);
        for (std::size_t head = 0; head < m_shape.width; head += size) {
            layer.attention.resize(layer.attention.size() + seen.size());
            const std::span<float> shares = std::span(layer.attention).last(seen.size());
            const float* const query = layer.queries.row(row) + head;
            float* const mixed = layer.mixed.row(row) + head;
            for (std::size_t at = 0; at < seen.size(); ++at) {
                shares[at] = scale * dot(query, layer.keys.row(seen[at]) + head, size);
            }
            softmax(shares);
            for (std::size_t at = 0; at < seen.size(); ++at) {
                const float share = shares[at] * (random.chance(dropout) ? -1.0F : 1.0F);
                shares[at] = share;
                addScaled(mixed, std::max(share, 0.0F) * survivorScale, layer.values.row(seen[at]) + head, size);
            }
        }
    }
}

const Matrix& Encoder::backward(const Matrix& ofOutputs)
{
    m_ofStream = ofOutputs;
    for (std::size_t index = m_layers.size(); index-- > 0;) {
        backward(index);
    }
    m_inputNorm.backward(m_weights, m_ofStream);
    return m_ofStream;
}

void Encoder::backward(std::size_t index)
{
    const Layer& layer = m_layers[index];
    const Matrix& input = inputOf(index);
    const Matrix& askers = isLast(index) ? m_lastAskers : input;
    layer.secondNorm.backward(m_weights, m_ofStream);
    m_ofHidden.zero(askers.rows());
    layer.narrowing.backward(m_weights, layer.hidden, m_ofStream, m_ofHidden);
    gate(m_ofHidden, layer.hidden, 0);
    layer.widening.backward(m_weights, layer.firstNorm.output, m_ofHidden, m_ofStream);

    layer.firstNorm.backward(m_weights, m_ofStream);
    m_ofMixed.zero(askers.rows());
    layer.projection.backward(m_weights, layer.mixed, m_ofStream, m_ofMixed);
    attendBackward(index);
    layer.query.backward(m_weights, askers, m_ofQueries, m_ofStream);
    if (isLast(index)) {
        std::swap(m_ofStream, m_ofMixed);
        m_ofStream.zero(input.rows());
        for (std::size_t row = 0; row < askers.rows(); ++row) {
            addScaled(m_ofStream.row(m_outputTokens[row]), 1, m_ofMixed.row(row), m_shape.width);
        }
    }
    layer.key.backward(m_weights, input, m_ofKeys, m_ofStream);
    layer.value.backward(m_weights, input, m_ofValues, m_ofStream);
}

void Encoder::attendBackward(std::size_t index)
{
    const Layer& layer = m_layers[index];
    const std::size_t size = m_shape.width / m_shape.heads;
    const float scale = 1 / std::sqrt(static_cast<float>(size));
    m_ofQueries.zero(layer.queries.rows());
    m_ofKeys.zero(m_tokens.size());
    m_ofValues.zero(m_tokens.size());
    Floats ofShares(m_positions.rows());
    const float* shares = layer.attention.data();
    for (std::size_t row = 0; row < layer.queries.rows(); ++row) {
        const std::span<const std::size_t> seen = seenBy(asker(index, row));
        for (std::size_t head = 0; head < m_shape.width; head += size, shares += seen.size()) {
            const float* const ofMixed = m_ofMixed.row(row) + head;
            float mean = 0;
            for (std::size_t at = 0; at < seen.size(); ++at) {
                // Times the share, as the softmax's derivative needs it.
                const float survivor = std::max(shares[at], 0.0F) * survivorScale;
                const float ofShare = survivor * dot(ofMixed, layer.values.row(seen[at]) + head, size);
                ofShares[at] = ofShare;
                mean += ofShare;
                addScaled(m_ofValues.row(seen[at]) + head, survivor, ofMixed, size);
            }
            const float* const query = layer.queries.row(row) + head;
            float* const ofQuery = m_ofQueries.row(row) + head;
            for (std::size_t at = 0; at < seen.size(); ++at) {
                const float ofScore = scale * (ofShares[at] - std::abs(shares[at]) * mean);
                addScaled(ofQuery, ofScore, layer.keys.row(seen[at]) + head, size);
                addScaled(m_ofKeys.row(seen[at]) + head, ofScore, query, size);
            }
        }
    }
}

} // namespace accelscope::spatial::ceiba
