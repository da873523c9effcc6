#pragma once

#include "core/workload/networks/transformer_block.h"

namespace accelscope::networks {

/// A pass over `tokens` new tokens of each sample.
struct TokenPass {
    std::int64_t batch = 1;
    std::int64_t tokens = 1;
    std::int64_t kvLength = 0; ///< positions attended to, the new ones included; as `tokens` if 0
};

/// A stack of blocks with its embeddings and head, which may be run for any number of tokens.
struct LanguageModel {
    std::string name;
    std::vector<TransformerBlock> blocks; ///< at least one
    std::int64_t vocabulary = 1;
    std::int64_t longestSequence = 0; ///< 0 if it is not known. Unless positions are rotary, each has a learned row
    std::int64_t tokenTypes = 0;
    bool isEncoder = false; ///< it has BERT's pooler in place of a head, and no cache
    bool tiesEmbeddings = false;
    std::string quantisation; ///< the method that its weights were published in, if any
    std::vector<std::string> warnings;

    /// Only the last token of each sample gets logits, as in serving.
    [[nodiscard]] Workload pass(const TokenPass& pass) const;
    [[nodiscard]] std::int64_t parameters() const { return pass({}).parameters(); }
    /// Leaves out the experts that one token does not pass.
    [[nodiscard]] std::int64_t activeParameters() const;
    /// What one token adds to the caches of all blocks.
    [[nodiscard]] std::int64_t cachedValues() const;
};

[[nodiscard]] Workload bert(std::string name, const TokenPass& pass, std::int64_t depth, std::int64_t width);
[[nodiscard]] Workload vitBase(std::int64_t batch);
[[nodiscard]] Workload gpt2(const TokenPass& pass);
[[nodiscard]] Workload llama3(std::string name, const TokenPass& pass);
/// The blocks alone; with a vocabulary, also an embedding and logits for every token.
[[nodiscard]] Workload transformer(const TokenPass& pass, std::int64_t depth, TransformerBlock block,
                                   std::int64_t vocabulary);

} // namespace accelscope::networks
