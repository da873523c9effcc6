#pragma once

#include "core/base/random.h"

#include <array>
#include <cstdint>
#include <vector>

namespace accelscope::spatial::ppo {

constexpr int featureCount = 32;
constexpr int tokenCount = 60;
/// Added to the token of the largest factor on offer, so that "take all that fits" can be learnt as one thing.
constexpr int largestToken = tokenCount - 1;

/// One step of an episode, as the policy sees it.
struct Decision {
    int question = 0;                            ///< which level, kind of choice and dimension it is about
    std::array<double, featureCount> features{}; ///< of the layer, the architecture and the schedule so far
    std::vector<std::uint8_t> tokens;            ///< one for each action on offer; there are at least two
    bool isOfFactors = false;                    ///< then the last action is the largest
    std::size_t action = 0;                      ///< the one taken
    double probability = 1;                      ///< that it had then
};

/// A network with two hidden layers that scores the actions on offer. Its input is the decision's features and a learnt
/// embedding of its question. An action's score is the last layer's product with its token's embedding, plus a learnt
/// bias for that question and token.
class Policy {
public:
    /// It starts out choosing evenly.
    Policy(int questionCount, Random& random);

    /// Draws an action, and records it with its probability.
    void choose(Decision& decision, Random& random);

    /// Adds the gradient of this decision's loss to gradient(), and returns the loss: that of proximal policy
    /// optimisation with a clipped ratio (Schulman et al., 2017, equation 7), less a bonus for entropy.
    double addGradient(const Decision& decision, double advantage, double entropyWeight);

    /// One step of Adam (Kingma and Ba, 2015) down the gradient, which it then clears.
    void descend();

    /// Scales every score towards 0, so that the policy explores again but keeps its preferences.
    void soften(double share);

    [[nodiscard]] std::vector<double>& weights() { return m_weights; }
    [[nodiscard]] const std::vector<double>& gradient() const { return m_gradient; }

private:
    struct Activations;

    /// Fills m_probabilities and m_logProbabilities.
    void forward(const Decision& decision, Activations& activations);

    std::vector<double> m_weights;
    std::vector<double> m_gradient;
    std::vector<double> m_mean; ///< Adam's running moments
    std::vector<double> m_variance;
    double m_meanDecay = 1; ///< their rates, to the power of the steps so far
    double m_varianceDecay = 1;
    std::vector<bool> m_isAsked; ///< by question: its weights have had a gradient
    std::vector<double> m_probabilities;
    std::vector<double> m_logProbabilities;
};

} // namespace accelscope::spatial::ppo
