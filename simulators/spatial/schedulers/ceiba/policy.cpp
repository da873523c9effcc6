#include "simulators/spatial/schedulers/ceiba/policy.h"

#include "core/base/portable_math.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace accelscope::spatial::ceiba {
namespace {

constexpr std::size_t tableRows = mostExponent + 1;

/// Without a causal mask, every choice encodes its whole prefix. Prefixes go through the network this many tokens at a
/// time, and again for the gradient, which keeps the memory small and a cancel prompt.
constexpr std::size_t tokensAtOnce = 128;

} // namespace

Policy::Policy(const EncoderShape& shape, const Episode& episode, Random& random)
    : m_shape(shape), m_encoder(shape, m_weights, random), m_primes(episode.primes()), m_ofOutputs(shape.width)
{
    // The table of dimensions has a row for each but G, and then the start token's.
    const std::size_t dimensions = m_weights.addXavier(dimensionCount, shape.width, random);
    for (const Dimension dimension : allDimensions) {
        m_dimensionRows[dimension] = dimensions + dimension * shape.width;
    }
    m_startRow = m_dimensionRows[G];
    m_exponentTables = m_weights.values.size();
    for (std::size_t entry = 0; entry < episode.entryCount(); ++entry) {
        m_weights.addXavier(tableRows, shape.width, random);
    }
    if (std::ranges::count(episode.steps(), G, &Step::dimension) > 0) {
        m_dimensionRows[G] = m_weights.addXavier(1, shape.width, random);
    }
    m_weights.values.shrink_to_fit();
    m_weights.gradient.resize(m_weights.values.size());
    for (std::size_t following = episode.steps().size(); following-- > 0;) {
        m_discounts.push_back(portable::pow(discount, static_cast<double>(following)));
    }
}

Policy::Lesson Policy::lesson() const
{
    const float* const values = m_weights.values.data();
    Lesson lesson{.common = {values, values + embedding(twosEntry, 0)}};
    for (std::size_t index = 0; index < m_primes.size(); ++index) {
        const float* const table = values + embedding(twosEntry + index, 0);
        lesson.ofPrimes[m_primes[index]].assign(table, table + tableRows * m_shape.width);
    }
    return lesson;
}

void Policy::inherit(const Lesson& lesson)
{
    std::ranges::copy(lesson.common, m_weights.values.begin());
    for (std::size_t index = 0; index < m_primes.size(); ++index) {
        if (const auto table = lesson.ofPrimes.find(m_primes[index]); table != lesson.ofPrimes.end()) {
            std::ranges::copy(table->second, &m_weights.values[embedding(twosEntry + index, 0)]);
        }
    }
}

std::size_t Policy::embedding(std::size_t entry, int exponent) const
{
    return m_exponentTables + (entry * tableRows + static_cast<std::size_t>(exponent)) * m_shape.width;
}

const std::vector<std::size_t>& Policy::embeddingsOf(Moment moment)
{
    const Episode& episode = moment.rollout->episode();
    const bool isStart = moment.step == 0;
    m_embeddings.assign(1, isStart ? m_startRow : m_dimensionRows[episode.steps()[moment.step - 1].dimension]);
    for (std::size_t entry = 0; entry < episode.entryCount(); ++entry) {
        m_embeddings.push_back(embedding(
            entry, isStart ? mostExponent : episode.taken()[(moment.step - 1) * episode.entryCount() + entry]));
    }
    return m_embeddings;
}

void Policy::forget()
{
    m_encoder.clear();
    m_tokens.clear();
    m_asked.clear();
}

void Policy::ask(Moment moment, std::size_t index)
{
    const std::size_t sequence = m_shape.isCausal ? index : m_encoder.addSequence();
    for (std::size_t step = m_encoder.length(sequence); step <= moment.step; ++step) {
        const Moment token{moment.rollout, step};
        float* const input = m_encoder.addToken(sequence, moment.rollout->seed() + ((moment.step + 1) << 32U) + step);
        for (const std::size_t offset : embeddingsOf(token)) {
            addScaled(input, 1, &m_weights.values[offset], m_shape.width);
        }
        m_tokens.push_back(token);
    }
    m_encoder.addOutput();
    m_asked.push_back(moment);
}

bool Policy::hasEnoughAsked() const
{
    return !m_shape.isCausal && m_tokens.size() >= tokensAtOnce;
}

bool Policy::play(std::span<Rollout> batch, const KeepGoing& keepGoing)
{
    forget();
    for (std::size_t index = 0; m_shape.isCausal && index < batch.size(); ++index) {
        m_encoder.addSequence();
    }
    for (std::size_t step = 0; step < m_discounts.size(); ++step) {
        for (std::size_t index = 0; index < batch.size(); ++index) {
            if (batch[index].reachChoice(step)) {
                ask({&batch[index], step}, index);
            }
            if (hasEnoughAsked() || (index + 1 == batch.size() && m_asked.size() > m_encoder.outputs().rows())) {
                drawForAsked();
                if (!keepGoing()) {
                    return false;
                }
            }
        }
    }
    return true;
}

void Policy::drawForAsked()
{
    const double scale = 1 / std::sqrt(static_cast<double>(m_shape.width));
    const std::size_t first = m_encoder.outputs().rows();
    m_encoder.forward();
    for (std::size_t index = first; index < m_asked.size(); ++index) {
        Rollout& rollout = *m_asked[index].rollout;
        do {
            ByExponent logits{};
            for (int exponent = rollout.allowed().lowest; exponent <= rollout.allowed().highest; ++exponent) {
                const float* const row = &m_weights.values[embedding(rollout.episode().entry(), exponent)];
                logits[exponent] = scale * dot(m_encoder.outputs().row(index), row, m_shape.width);
            }
            rollout.draw(logits);
        } while (rollout.reachChoice(m_asked[index].step));
    }
    if (!m_shape.isCausal) {
        forget();
    }
}

bool Policy::addGradient(std::span<Rollout> batch, const KeepGoing& keepGoing)
{
    for (std::size_t index = 0; !m_shape.isCausal && index < batch.size(); ++index) {
        const std::vector<Draw>& draws = batch[index].draws();
        for (std::size_t at = 0; batch[index].reward != 0 && at < draws.size(); ++at) {
            if (at == 0 || draws[at].step != draws[at - 1].step) {
                ask({&batch[index], draws[at].step}, index);
            }
            if (hasEnoughAsked()) {
                backward(batch.size());
                if (!keepGoing()) {
                    return false;
                }
            }
        }
    }
    backward(batch.size());
    return true;
}

void Policy::backward(std::size_t batchSize)
{
    if (m_asked.empty()) {
        return;
    }
    m_encoder.forward();
    const std::size_t width = m_shape.width;
    const double scale = 1 / (std::sqrt(static_cast<double>(width)) * static_cast<double>(batchSize));
    m_ofOutputs.zero(m_asked.size());
    for (std::size_t index = 0; index < m_asked.size(); ++index) {
        const auto [rollout, step] = m_asked[index];
        const double weight = scale * m_discounts[step] * rollout->reward;
        const std::vector<Draw>& draws = rollout->draws();
        for (auto draw = std::ranges::lower_bound(draws, step, {}, &Draw::step);
             draw != draws.end() && draw->step == step; ++draw) {
            for (int exponent = draw->allowed.lowest; exponent <= draw->allowed.highest; ++exponent) {
                const auto ofProduct =
                    static_cast<float>(weight * (draw->probabilities[exponent] - (exponent == draw->taken ? 1 : 0)));
                const std::size_t offset = embedding(draw->entry, exponent);
                addScaled(m_ofOutputs.row(index), ofProduct, &m_weights.values[offset], width);
                addScaled(&m_weights.gradient[offset], ofProduct, m_encoder.outputs().row(index), width);
            }
        }
    }
    const Matrix& ofInputs = m_encoder.backward(m_ofOutputs);
    for (std::size_t index = 0; index < m_tokens.size(); ++index) {
        for (const std::size_t offset : embeddingsOf(m_tokens[index])) {
            addScaled(&m_weights.gradient[offset], 1, ofInputs.row(index), width);
        }
    }
    forget();
}

void Policy::descend()
{
    constexpr float meanDecay = 0.9F;
    constexpr float varianceDecay = 0.98F;
    constexpr float epsilon = 1e-9F;
    constexpr double rateFactor = 0.05;
    constexpr double warmUpUpdates = 2;
    m_updates += 1;
    const double rate = rateFactor / std::sqrt(static_cast<double>(m_shape.width)) *
                        std::min(1 / std::sqrt(m_updates), m_updates / (warmUpUpdates * std::sqrt(warmUpUpdates)));
    const auto stride = static_cast<float>(rate / (1 - portable::pow(meanDecay, m_updates)));
    const auto varianceScale = static_cast<float>(1 / (1 - portable::pow(varianceDecay, m_updates)));
    m_mean.resize(m_weights.values.size());
    m_variance.resize(m_weights.values.size());
    for (std::size_t index = 0; index < m_mean.size(); ++index) {
        const float gradient = std::exchange(m_weights.gradient[index], 0.0F);
        const float mean = m_mean[index] = meanDecay * m_mean[index] + (1 - meanDecay) * gradient;
        const float variance = m_variance[index] =
            varianceDecay * m_variance[index] + (1 - varianceDecay) * gradient * gradient;
        m_weights.values[index] -= stride * mean / (std::sqrt(variance * varianceScale) + epsilon);
    }
}

} // namespace accelscope::spatial::ceiba
