#pragma once

#include "simulators/spatial/schedulers/ceiba/network/encoder.h"
#include "simulators/spatial/schedulers/ceiba/rollout.h"

#include <functional>
#include <map>

namespace accelscope::spatial::ceiba {

constexpr EncoderShape publishedShape{.layers = 4, .width = 512, .heads = 8, .feedForward = 1024};
constexpr EncoderShape smallShape{.layers = 4, .width = 16, .heads = 1, .feedForward = 32, .isCausal = true};

/// A step's reward is the episode's, times this for each step that follows.
constexpr double discount = 0.99;

/// Ceiba's policy for one layer. It encodes the steps so far, and scores each exponent by the product of the last
/// token's output with that exponent's embedding. A step without a choice has one outcome and no gradient, so the
/// network is not run for it.
class Policy {
public:
    /// Asked between pieces of work. Once it says no, the work is left unfinished.
    using KeepGoing = std::function<bool()>;

    /// Weights in the form that a layer with other primes can take over.
    struct Lesson {
        Floats common;
        std::map<std::int64_t, Floats> ofPrimes;
    };

    Policy(const EncoderShape& shape, const Episode& episode, Random& random);
    Policy(const Policy&) = delete;
    Policy& operator=(const Policy&) = delete;

    [[nodiscard]] Lesson lesson() const;
    /// The lesson is from a policy of the same shape.
    void inherit(const Lesson& lesson);

    /// Plays the restarted rollouts to their ends, side by side. It returns false if it was stopped.
    [[nodiscard]] bool play(std::span<Rollout> batch, const KeepGoing& keepGoing);
    /// Adds the gradient of REINFORCE's loss (Williams, 1992) for the batch that was played last: the mean over the
    /// rollouts of minus the sum of each step's reward times its log-probability. It returns false if it was stopped.
    [[nodiscard]] bool addGradient(std::span<Rollout> batch, const KeepGoing& keepGoing);
    /// One step of Adam (Kingma and Ba, 2015) at the authors' rate, which then clears the gradient.
    void descend();

    [[nodiscard]] WeightStore& weights() { return m_weights; }

private:
    /// The moment before a step of a rollout. Its token describes the step before.
    struct Moment {
        Rollout* rollout = nullptr;
        std::size_t step = 0;
    };

    /// The offset of an exponent's embedding.
    [[nodiscard]] std::size_t embedding(std::size_t entry, int exponent) const;
    /// The offsets of those that the moment's token sums. They hold until the next call.
    [[nodiscard]] const std::vector<std::size_t>& embeddingsOf(Moment moment);
    void forget();
    /// Adds the tokens up to the moment, and asks for its output. `index` is the rollout's in its batch.
    void ask(Moment moment, std::size_t index);
    [[nodiscard]] bool hasEnoughAsked() const;
    void drawForAsked();
    void backward(std::size_t batchSize);

    EncoderShape m_shape;
    WeightStore m_weights;
    Encoder m_encoder;
    std::vector<std::int64_t> m_primes;
    std::array<std::size_t, dimensionCount> m_dimensionRows{}; ///< offsets
    std::size_t m_startRow = 0;
    std::size_t m_exponentTables = 0; ///< one for each entry
    std::vector<double> m_discounts;  ///< by step

    std::vector<Moment> m_tokens; ///< as the encoder numbers them
    std::vector<Moment> m_asked;  ///< likewise for its outputs
    std::vector<std::size_t> m_embeddings;
    Matrix m_ofOutputs;

    Floats m_mean; ///< Adam's running moments
    Floats m_variance;
    double m_updates = 0;
};

} // namespace accelscope::spatial::ceiba
