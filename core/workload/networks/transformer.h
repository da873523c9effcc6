#pragma once

#include "core/workload/network_builder.h"

namespace accelscope::networks {

/// One block of attention and feed-forward layers.
struct TransformerBlock {
    std::int64_t width = 768;
    std::int64_t heads = 12;
    std::int64_t kvHeads = 0;  ///< as `heads` if 0
    std::int64_t ffnWidth = 0; ///< four times the width if 0
    bool normsFirst = true;    ///< false for BERT, which normalises after each residual sum
    bool isLlamaStyle = false; ///< RMS norms, rotary positions, a gated feed-forward part, and no biases
    std::int64_t kvLength =
        0; ///< above 0, attention reads this many keys and values from a cache, the new ones included
};

/// `x` is batch, tokens, width. Attention is costed in full, also where a causal mask hides half of it.
Operand addTransformerBlock(NetworkBuilder& net, const std::string& name, const Operand& x,
                            const TransformerBlock& block);

/// A pass over `tokens` new tokens of each sample.
struct TokenPass {
    std::int64_t batch = 1;
    std::int64_t tokens = 1;
    std::int64_t kvLength = 0; ///< positions attended to, the new ones included; as `tokens` if 0
};

[[nodiscard]] Workload bert(std::string name, const TokenPass& pass, std::int64_t depth, std::int64_t width);
[[nodiscard]] Workload vitBase(std::int64_t batch);
[[nodiscard]] Workload gpt2(const TokenPass& pass);
/// Only the last token of each sample gets logits, as in serving.
[[nodiscard]] Workload llama3(std::string name, const TokenPass& pass);
/// The blocks alone; with a vocabulary, also an embedding and logits for every token.
[[nodiscard]] Workload transformer(const TokenPass& pass, std::int64_t depth, TransformerBlock block,
                                   std::int64_t vocabulary);

} // namespace accelscope::networks
