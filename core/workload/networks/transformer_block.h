#pragma once

#include "core/workload/network_builder.h"

namespace accelscope::networks {

/// Multi-head latent attention (DeepSeek-V2, 2024) caches one short vector a token, for all heads.
struct LatentAttention {
    std::int64_t rank = 0;      ///< 0 for ordinary attention
    std::int64_t queryRank = 0; ///< 0 if queries are projected directly
    std::int64_t plainSize = 0; ///< of a head's key, without the rotary part
    std::int64_t rotarySize = 0;
    std::int64_t valueSize = 0;
};

struct Experts {
    std::int64_t count = 0; ///< 0 for one dense feed-forward part
    std::int64_t active = 0;
    std::int64_t width = 0;
    std::int64_t sharedWidth = 0; ///< of the experts that every token passes, together
};

/// One block of attention and feed-forward layers.
struct TransformerBlock {
    std::int64_t width = 768;
    std::int64_t heads = 12;
    std::int64_t kvHeads = 0;  ///< as `heads` if 0
    std::int64_t headSize = 0; ///< the width over the heads if 0
    std::int64_t ffnWidth = 0; ///< four times the width if 0
    bool normsFirst = true;    ///< false for BERT, which normalises after each residual sum
    bool isLlamaStyle = false; ///< RMS norms, rotary positions, a gated feed-forward part, and no biases
    /// Above 0, attention reads this many keys and values from a cache, the new ones included.
    std::int64_t kvLength = 0;
    std::int64_t window = 0; ///< above 0, a token attends to at most so many positions of the cache
    // These add to Llama's style.
    bool hasProjectionBiases = false; ///< of queries, keys and values
    bool hasOutputBias = false;
    bool hasFfnBiases = false;
    bool normsHeads = false;   ///< queries and keys are normalised
    bool normsResults = false; ///< each part's result is normalised too, before the residual sum
    LatentAttention latent;
    Experts experts;

    [[nodiscard]] std::int64_t keyHeads() const { return kvHeads > 0 ? kvHeads : heads; }
    [[nodiscard]] std::int64_t valuesInHead() const { return headSize > 0 ? headSize : width / heads; }
    /// What one token adds to this block's cache.
    [[nodiscard]] std::int64_t cachedValues() const;
    [[nodiscard]] const char* norm() const { return isLlamaStyle ? "RMSNormalization" : "LayerNormalization"; }
};

/// `x` is batch, tokens, width. Attention is costed in full, also where a causal mask hides half of it. Tokens are
/// routed evenly, so they reach as many experts as they can.
Operand addTransformerBlock(NetworkBuilder& net, const std::string& name, const Operand& x,
                            const TransformerBlock& block);

} // namespace accelscope::networks
