#pragma once

#include "simulators/spatial/schedulers/ceiba/network/operations.h"

#include <cstdint>
#include <span>

namespace accelscope::spatial::ceiba {

struct EncoderShape {
    std::size_t layers = 0;
    std::size_t width = 0;
    std::size_t heads = 0;
    std::size_t feedForward = 0;
    bool isCausal = false; ///< a token sees no later one, so a sequence may grow after it was encoded
};

/// The encoder of Vaswani et al. (2017), with a layer norm after its input, and dropout on the attention's
/// probabilities alone. It works on many sequences at once, so that its products are tall. A sequence's outputs do not
/// depend on those beside it, to the bit.
class Encoder {
public:
    /// Adds its own to the weights, which must outlive it.
    Encoder(const EncoderShape& shape, WeightStore& weights, Random& random);

    /// Forgets every sequence.
    void clear();
    /// Sequences, tokens and outputs are each numbered from 0, in the order in which they were added.
    std::size_t addSequence();
    [[nodiscard]] std::size_t length(std::size_t sequence) const { return m_sequences[sequence].size(); }
    /// Returns the token's input, which holds its position's sinusoids, for the caller to add embeddings to. The seed
    /// fixes its dropout.
    [[nodiscard]] float* addToken(std::size_t sequence, std::uint64_t seed);
    /// Asks for the output of the token that was added last.
    void addOutput() { m_outputTokens.push_back(m_tokens.size() - 1); }

    /// Encodes what was added since the last call.
    void forward();
    [[nodiscard]] const Matrix& outputs() const { return m_layers.back().secondNorm.output; }

    /// Takes the gradient of every output, and adds to that of the weights. It returns the gradient of every token's
    /// input, which holds until the next call.
    const Matrix& backward(const Matrix& ofOutputs);

private:
    struct Token {
        std::size_t sequence = 0;
        std::size_t position = 0;
        std::uint64_t seed = 0;
    };

    /// Every token has a key and a value. The rest is for the askers: every token, but in the last layer only those
    /// whose output is wanted.
    struct Layer {
        Layer(const EncoderShape& shape, WeightStore& weights, Random& random);

        Linear query, key, value, projection, widening, narrowing;
        LayerNorm firstNorm, secondNorm;
        Matrix queries, keys, values, mixed, hidden;
        Floats attention; ///< the probabilities, by asker, head and token seen; negative where dropped
    };

    [[nodiscard]] bool isLast(std::size_t layer) const { return layer + 1 == m_layers.size(); }
    [[nodiscard]] const Matrix& inputOf(std::size_t layer) const;
    [[nodiscard]] const Token& asker(std::size_t layer, std::size_t index) const;
    [[nodiscard]] std::span<const std::size_t> seenBy(const Token& token) const;
    void addPosition();
    void attend(std::size_t index);
    void attendBackward(std::size_t index);
    void backward(std::size_t index);

    EncoderShape m_shape;
    WeightStore& m_weights;
    LayerNorm m_inputNorm;
    std::vector<Layer> m_layers;
    Matrix m_positions;
    std::vector<double> m_turns;  ///< the sine and cosine of each frequency
    std::vector<double> m_phases; ///< those of the next position

    std::vector<std::vector<std::size_t>> m_sequences; ///< of tokens
    std::vector<Token> m_tokens;
    std::vector<std::size_t> m_outputTokens;
    Matrix m_lastAskers; ///< their rows of the last layer's input

    // Gradients, which pass from layer to layer.
    Matrix m_ofStream, m_ofHidden, m_ofMixed, m_ofQueries, m_ofKeys, m_ofValues;
};

} // namespace accelscope::spatial::ceiba
