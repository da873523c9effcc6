#include "core/workload/networks/transformer.h"

#include "core/base/checked.h"
#include "core/base/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::networks {
namespace {

Operand addBlocks(NetworkBuilder& net, Operand x, std::int64_t depth, const TransformerBlock& block)
{
    for (std::int64_t index = 0; index < depth; ++index) {
        x = addTransformerBlock(net, fmt::format("block{}", index), x, block);
    }
    return x;
}

/// Adds the rows in use of a learned table of positions.
Operand addPositions(NetworkBuilder& net, const Operand& x, std::int64_t tableRows)
{
    const Operand sum = net.add("positions", x, NetworkBuilder::constant({x.shape[1], x.shape[2]}));
    net.layerOf(sum).otherParameters = checkedMultiply(std::max(tableRows, x.shape[1]), x.shape[2]);
    return sum;
}

/// The cache holds at least the new tokens. 0 stays 0, for no cache.
std::int64_t kvLengthOf(const TokenPass& pass)
{
    return pass.kvLength > 0 ? std::max(pass.kvLength, pass.tokens) : 0;
}

Workload finishPass(NetworkBuilder& net, const TokenPass& pass)
{
    Workload workload = net.finish();
    if (kvLengthOf(pass) != pass.kvLength) {
        workload.warnings.push_back(
            fmt::format("kv_length counts the new tokens too, so {} is raised to the sequence_length of {}. For one "
                        "step of decoding, set sequence_length=1",
                        pass.kvLength, pass.tokens));
    }
    return workload;
}

} // namespace

Workload LanguageModel::pass(const TokenPass& pass) const
{
    const TransformerBlock& first = blocks.front();
    NetworkBuilder net(name, pass.batch);
    Operand x = net.embedding("embedding", net.input({pass.tokens}), vocabulary, first.width);
    if (tiesEmbeddings && !isEncoder) {
        net.layerOf(x).otherParameters = 0; // the table is the head's weights
    }
    if (!first.isLlamaStyle) {
        x = addPositions(net, x, checkedAdd(longestSequence, tokenTypes));
    }
    if (isEncoder) {
        x = net.norm("embedding.norm", x, first.norm());
    }
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        TransformerBlock block = blocks[index];
        block.kvLength = isEncoder ? 0 : std::max(pass.kvLength, pass.tokens);
        x = addTransformerBlock(net, fmt::format("block{}", index), x, block);
    }
    if (pass.tokens > 1) {
        x = net.move(x, "Slice", {pass.batch, 1, first.width});
    }
    if (isEncoder) {
        net.activation(net.dense("pooler", x, first.width), "Tanh");
    } else {
        net.dense("head", net.norm("norm", x, first.norm()), vocabulary, false);
    }
    Workload workload = finishPass(net, pass);
    workload.warnings.insert(workload.warnings.end(), warnings.begin(), warnings.end());
    return workload;
}

std::int64_t LanguageModel::activeParameters() const
{
    const Workload oneToken = pass({});
    std::int64_t active = oneToken.parameters();
    for (const Layer& layer : oneToken.layers) {
        active -= layer.kind == LayerKind::Reduce ? layer.otherParameters : 0; // it stands for the idle experts
    }
    return active;
}

std::int64_t LanguageModel::cachedValues() const
{
    std::int64_t values = 0;
    for (const TransformerBlock& block : blocks) {
        values = checkedAdd(values, isEncoder ? 0 : block.cachedValues());
    }
    return values;
}

/// Devlin et al., NAACL 2019: the encoder, without a task's head.
Workload bert(std::string name, const TokenPass& pass, std::int64_t depth, std::int64_t width)
{
    NetworkBuilder net(std::move(name), pass.batch);
    Operand x = addPositions(net, net.embedding("embedding", net.input({pass.tokens}), 30522, width), 512);
    x = net.norm("embedding.norm", x, "LayerNormalization");
    addBlocks(net, x, depth, {.width = width, .heads = width / 64, .normsFirst = false});
    return net.finish();
}

/// Dosovitskiy et al., ICLR 2021: ViT-B/16 at 224, so 196 patches and a class token.
Workload vitBase(std::int64_t batch)
{
    constexpr std::int64_t width = 768;
    NetworkBuilder net("vit-b", batch);
    Operand x = net.conv("patches", net.input({3, 224, 224}), width, {.kernel = {16}, .stride = {16}});
    x = net.transpose(net.reshape(x, {batch, width, -1}), {0, 2, 1});
    x = net.append("class_token", {.kind = LayerKind::Move,
                                   .op = "Concat",
                                   .inputs = {NetworkBuilder::constant({1, 1, width}), x},
                                   .output = {batch, x.shape[1] + 1, width},
                                   .otherParameters = width});
    x = addBlocks(net, addPositions(net, x, x.shape[1]), 12, {.width = width, .heads = 12});
    net.dense("head", net.move(net.norm("norm", x, "LayerNormalization"), "Slice", {batch, width}), 1000);
    return net.finish();
}

/// Radford et al., 2019: the model of 124 million parameters.
Workload gpt2(const TokenPass& pass)
{
    constexpr std::int64_t vocabulary = 50257;
    NetworkBuilder net("gpt2", pass.batch);
    Operand x = net.embedding("embedding", net.input({pass.tokens}), vocabulary, 768);
    net.layerOf(x).otherParameters = 0; // the table is the head's weights
    x = addBlocks(net, addPositions(net, x, 1024), 12, {.width = 768, .heads = 12, .kvLength = kvLengthOf(pass)});
    net.dense("head", net.norm("norm", x, "LayerNormalization"), vocabulary, false);
    return finishPass(net, pass);
}

/// Grattafiori et al., 2024: the model of 8 billion parameters.
Workload llama3(std::string name, const TokenPass& pass)
{
    const TransformerBlock block{.width = 4096, .heads = 32, .kvHeads = 8, .ffnWidth = 14336, .isLlamaStyle = true};
    return LanguageModel{.name = std::move(name), .blocks = std::vector(32, block), .vocabulary = 128256}.pass(pass);
}

Workload transformer(const TokenPass& pass, std::int64_t depth, TransformerBlock block, std::int64_t vocabulary)
{
    if (block.width % block.heads != 0) {
        throw InputError::inParameter("heads",
                                      fmt::format("{} does not divide the width, {}", block.heads, block.width));
    }
    if (block.kvHeads > 0 && block.heads % block.kvHeads != 0) {
        throw InputError::inParameter("kv_heads",
                                      fmt::format("{} does not divide the {} heads", block.kvHeads, block.heads));
    }
    block.kvLength = kvLengthOf(pass);
    NetworkBuilder net("transformer", pass.batch);
    if (vocabulary == 0) {
        addBlocks(net, net.input({pass.tokens, block.width}), depth, block);
        return finishPass(net, pass);
    }
    const Operand x =
        addBlocks(net, net.embedding("embedding", net.input({pass.tokens}), vocabulary, block.width), depth, block);
    net.dense("head", net.norm("norm", x, block.norm()), vocabulary, false);
    return finishPass(net, pass);
}

} // namespace accelscope::networks
