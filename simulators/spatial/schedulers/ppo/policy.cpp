#include "simulators/spatial/schedulers/ppo/policy.h"

#include "core/base/portable_math.h"
#include "simulators/spatial/search/learning.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <utility>

namespace accelscope::spatial::ppo {
namespace {

constexpr int firstWidth = 32;
constexpr int secondWidth = 16;
constexpr double clipRange = 0.3;
constexpr double networkRate = 0.003;
constexpr double biasRate = 0.1;
constexpr double meanRate = 0.8;
constexpr double varianceRate = 0.99;
constexpr double leak = 0.1;

// Every size is fixed, and products are written as sums of columns, so the order of summation is the same everywhere.
using First = Eigen::Matrix<double, firstWidth, 1>;
using Second = Eigen::Matrix<double, secondWidth, 1>;

// Where each part lies in the weights: the shared ones, and then a block for each question.
constexpr std::size_t secondLayerStart = std::size_t{firstWidth} * featureCount;
constexpr std::size_t tokensStart = secondLayerStart + std::size_t{secondWidth} * (firstWidth + 1);
constexpr std::size_t questionsStart = tokensStart + std::size_t{secondWidth} * tokenCount;
constexpr std::size_t questionSize = firstWidth + tokenCount;

/// The weights or their gradient, by part.
class Parts {
public:
    Parts(std::vector<double>& all, int question)
        : m_all(all.data()), m_own(m_all + questionsStart + questionSize * static_cast<std::size_t>(question))
    {
    }

    [[nodiscard]] Eigen::Map<First> fromFeature(std::ptrdiff_t feature) const
    {
        return Eigen::Map<First>(m_all + feature * firstWidth);
    }
    /// The column after the last unit's is the bias.
    [[nodiscard]] Eigen::Map<Second> fromUnit(std::ptrdiff_t unit) const
    {
        return Eigen::Map<Second>(m_all + secondLayerStart + unit * secondWidth);
    }
    [[nodiscard]] Eigen::Map<Second> ofToken(std::ptrdiff_t token) const
    {
        return Eigen::Map<Second>(m_all + tokensStart + token * secondWidth);
    }
    [[nodiscard]] Eigen::Map<First> ofQuestion() const { return Eigen::Map<First>(m_own); }
    [[nodiscard]] double& bias(std::ptrdiff_t token) const { return m_own[firstWidth + token]; }

private:
    double* m_all;
    double* m_own;
};

template <typename Vector>
Vector rectified(const Vector& values)
{
    return values.cwiseMax(leak * values);
}

/// The gradient before a leaky rectifier, from that after it.
template <typename Vector>
Vector throughRectifier(const Vector& gradient, const Vector& output)
{
    return (output.array() > 0).select(gradient, leak * gradient);
}

} // namespace

struct Policy::Activations {
    First first;
    Second second;
};

Policy::Policy(int questionCount, Random& random)
    : m_weights(questionsStart + questionSize * static_cast<std::size_t>(questionCount)), m_gradient(m_weights.size()),
      m_mean(m_weights.size()), m_variance(m_weights.size()), m_isAsked(static_cast<std::size_t>(questionCount))
{
    const double spread = std::sqrt(6.0 / (featureCount + firstWidth)); // Glorot's
    for (std::size_t index = 0; index < tokensStart; ++index) {
        m_weights[index] = random.uniform(-spread, spread);
    }
    for (int question = 0; question < questionCount; ++question) {
        for (double& weight : Parts(m_weights, question).ofQuestion()) {
            weight = random.uniform(-1, 1);
        }
    }
}

void Policy::forward(const Decision& decision, Activations& activations)
{
    const Parts weights(m_weights, decision.question);
    First first = weights.ofQuestion();
    for (int feature = 0; feature < featureCount; ++feature) {
        if (const double value = decision.features[static_cast<std::size_t>(feature)]; value != 0) {
            first += weights.fromFeature(feature) * value;
        }
    }
    activations.first = rectified(first);
    Second second = weights.fromUnit(firstWidth);
    for (int unit = 0; unit < firstWidth; ++unit) {
        second += weights.fromUnit(unit) * activations.first[unit];
    }
    activations.second = rectified(second);

    const auto scoreOf = [&](int token) {
        return weights.bias(token) + weights.ofToken(token).dot(activations.second);
    };
    m_logProbabilities.clear();
    for (const int token : decision.tokens) {
        m_logProbabilities.push_back(scoreOf(token));
    }
    m_logProbabilities.back() += decision.isOfFactors ? scoreOf(largestToken) : 0;
    const double highest = std::ranges::max(m_logProbabilities);
    double sum = 0;
    m_probabilities.clear();
    for (const double score : m_logProbabilities) {
        m_probabilities.push_back(portable::exp(score - highest));
        sum += m_probabilities.back();
    }
    const double logSum = highest + portable::log(sum);
    for (std::size_t action = 0; action < m_probabilities.size(); ++action) {
        m_probabilities[action] /= sum;
        m_logProbabilities[action] -= logSum;
    }
}

void Policy::choose(Decision& decision, Random& random)
{
    Activations activations;
    forward(decision, activations);
    decision.action = drawnIndex(m_probabilities, random.uniform());
    decision.probability = std::max(m_probabilities[decision.action], 1e-300);
}

double Policy::addGradient(const Decision& decision, double advantage, double entropyWeight)
{
    Activations activations;
    forward(decision, activations);
    const double ratio = m_probabilities[decision.action] / decision.probability;
    const double clipped = std::clamp(ratio, 1 - clipRange, 1 + clipRange);
    const double pull = ratio * advantage <= clipped * advantage ? ratio * advantage : 0;
    double entropy = 0;
    for (std::size_t action = 0; action < m_probabilities.size(); ++action) {
        entropy -= m_probabilities[action] * m_logProbabilities[action];
    }

    const Parts weights(m_weights, decision.question);
    const Parts gradient(m_gradient, decision.question);
    m_isAsked[static_cast<std::size_t>(decision.question)] = true;
    Second atSecond = Second::Zero();
    for (std::size_t action = 0; action < m_probabilities.size(); ++action) {
        const double probability = m_probabilities[action];
        const double atScore = pull * (probability - (action == decision.action ? 1 : 0)) +
                               entropyWeight * probability * (m_logProbabilities[action] + entropy);
        const auto addToken = [&](int token) {
            gradient.bias(token) += atScore;
            gradient.ofToken(token) += activations.second * atScore;
            atSecond += weights.ofToken(token) * atScore;
        };
        addToken(decision.tokens[action]);
        if (decision.isOfFactors && action + 1 == m_probabilities.size()) {
            addToken(largestToken);
        }
    }
    atSecond = throughRectifier(atSecond, activations.second);
    gradient.fromUnit(firstWidth) += atSecond;
    First atFirst;
    for (int unit = 0; unit < firstWidth; ++unit) {
        gradient.fromUnit(unit) += atSecond * activations.first[unit];
        atFirst[unit] = weights.fromUnit(unit).dot(atSecond);
    }
    atFirst = throughRectifier(atFirst, activations.first);
    gradient.ofQuestion() += atFirst;
    for (int feature = 0; feature < featureCount; ++feature) {
        if (const double value = decision.features[static_cast<std::size_t>(feature)]; value != 0) {
            gradient.fromFeature(feature) += atFirst * value;
        }
    }
    return -std::min(ratio * advantage, clipped * advantage) - entropyWeight * entropy;
}

void Policy::descend()
{
    m_meanDecay *= meanRate;
    m_varianceDecay *= varianceRate;
    const double correction = std::sqrt(1 - m_varianceDecay) / (1 - m_meanDecay);
    const auto update = [&](std::size_t first, std::size_t count, double rate) {
        constexpr double negligible = 1e-100; // below it lie the slow subnormal numbers
        for (std::size_t index = first; index < first + count; ++index) {
            const double gradient = std::exchange(m_gradient[index], 0);
            if (gradient == 0 && std::abs(m_mean[index]) < negligible) {
                continue;
            }
            m_mean[index] = meanRate * m_mean[index] + (1 - meanRate) * gradient;
            m_variance[index] = varianceRate * m_variance[index] + (1 - varianceRate) * gradient * gradient;
            m_weights[index] -= rate * correction * m_mean[index] / (std::sqrt(m_variance[index]) + 1e-3);
        }
    };
    update(0, questionsStart, networkRate);
    for (std::size_t question = 0; question < m_isAsked.size(); ++question) {
        if (m_isAsked[question]) {
            const std::size_t start = questionsStart + question * questionSize;
            update(start, firstWidth, networkRate);
            update(start + firstWidth, tokenCount, biasRate);
        }
    }
    for (double* decay : {&m_meanDecay, &m_varianceDecay}) {
        if (*decay < 1e-30) {
            *decay = 0;
        }
    }
}

void Policy::soften(double share)
{
    for (int token = 0; token < tokenCount; ++token) {
        Parts(m_weights, 0).ofToken(token) *= share;
        for (int question = 0; question < std::ssize(m_isAsked); ++question) {
            Parts(m_weights, question).bias(token) *= share;
        }
    }
}

} // namespace accelscope::spatial::ppo
