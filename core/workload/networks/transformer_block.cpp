#include "core/workload/networks/transformer_block.h"

#include "core/base/checked.h"

#include <algorithm>

namespace accelscope::networks {
namespace {

/// From batch, tokens, all heads' values to batch, heads, tokens, head size.
Operand byHead(NetworkBuilder& net, const Operand& x, std::int64_t heads)
{
    return net.transpose(net.reshape(x, {x.shape[0], x.shape[1], heads, -1}), {0, 2, 1, 3});
}

Operand projectHeads(NetworkBuilder& net, const std::string& name, const Operand& x, const TransformerBlock& block,
                     std::int64_t heads, bool isRotated)
{
    const std::int64_t size = block.valuesInHead();
    Operand y = net.dense(name, x, checkedMultiply(heads, size), !block.isLlamaStyle || block.hasProjectionBiases);
    if (isRotated && block.normsHeads) {
        y = net.norm(name + ".norm", y, block.norm());
        net.layerOf(y).otherParameters = size;
    }
    return byHead(net, isRotated ? net.activation(y, "RotaryEmbedding") : y, heads);
}

/// The keys are batch, key heads, head size, positions.
Operand attend(NetworkBuilder& net, const std::string& name, Operand query, const Operand& key, const Operand& value)
{
    const TensorShape whole = query.shape;
    const bool isGrouped = key.shape[1] != whole[1];
    if (isGrouped) {
        // The heads that share keys and values are rows of one product, so those are read once.
        query = net.reshape(query, {whole[0], key.shape[1], -1, whole[3]});
    }
    const Operand scores = net.softmax(name + ".softmax", net.matMul(name + ".scores", query, key));
    const Operand context = net.matMul(name + ".context", scores, value);
    return isGrouped ? net.reshape(context, {whole[0], whole[1], whole[2], -1}) : context;
}

std::int64_t positionsOf(const TransformerBlock& block)
{
    return block.window > 0 ? std::min(block.window, block.kvLength) : block.kvLength;
}

Operand plainContext(NetworkBuilder& net, const std::string& name, const Operand& x, const TransformerBlock& block)
{
    const std::int64_t heads = block.keyHeads();
    const Operand query = projectHeads(net, name + ".query", x, block, block.heads, block.isLlamaStyle);
    Operand key = projectHeads(net, name + ".key", x, block, heads, block.isLlamaStyle);
    Operand value = projectHeads(net, name + ".value", x, block, heads, false);
    if (block.kvLength > 0) {
        key = net.cache(key, {x.shape[0], heads, block.valuesInHead(), positionsOf(block)});
        value = net.cache(value, {x.shape[0], heads, positionsOf(block), block.valuesInHead()});
    } else {
        key = net.transpose(key, {0, 1, 3, 2});
    }
    return attend(net, name, query, key, value);
}

/// A whole prompt expands its latents to keys and values. With earlier tokens in the cache that would be repeated at
/// every step, so the queries and results pass through the same weights instead, and attend to the latents.
Operand latentContext(NetworkBuilder& net, const std::string& name, const Operand& x, const TransformerBlock& block)
{
    const auto [rank, queryRank, plain, rotary, valueSize] = block.latent;
    const std::int64_t batch = x.shape[0];
    const std::int64_t tokens = x.shape[1];
    const std::int64_t heads = block.heads;
    Operand query = x;
    if (queryRank > 0) {
        query = net.norm(name + ".query_down.norm", net.dense(name + ".query_down", x, queryRank, false), block.norm());
    }
    query = byHead(net, net.dense(name + ".query", query, checkedMultiply(heads, plain + rotary), false), heads);
    const Operand latents =
        net.norm(name + ".latent.norm", net.dense(name + ".latent", x, rank + rotary, false), block.norm());
    net.layerOf(latents).otherParameters = rank;
    const Operand cachedKeys = net.cache(latents, {batch, 1, rank + rotary, positionsOf(block)});
    if (block.kvLength <= tokens) {
        const Operand own = net.move(latents, "Slice", {batch, tokens, rank});
        Operand key = net.dense(name + ".key", own, checkedMultiply(heads, plain), false);
        key = net.move(key, "Concat", {batch, heads, plain + rotary, tokens});
        const Operand value = net.dense(name + ".value", own, checkedMultiply(heads, valueSize), false);
        return attend(net, name, query, key, byHead(net, value, heads));
    }
    query = net.move(query, "Slice", {batch, heads, tokens, plain});
    query = net.matMul(name + ".key", query, NetworkBuilder::constant({heads, plain, rank}));
    query = net.move(query, "Concat", {batch, heads, tokens, rank + rotary});
    const Operand context =
        attend(net, name, query, cachedKeys, net.cache(latents, {batch, 1, positionsOf(block), rank}));
    return net.matMul(name + ".value", context, NetworkBuilder::constant({heads, rank, valueSize}));
}

Operand attention(NetworkBuilder& net, const std::string& name, const Operand& x, const TransformerBlock& block)
{
    Operand context = block.latent.rank > 0 ? latentContext(net, name, x, block) : plainContext(net, name, x, block);
    context = net.reshape(net.transpose(context, {0, 2, 1, 3}), {x.shape[0], x.shape[1], -1});
    return net.dense(name + ".output", context, block.width, !block.isLlamaStyle || block.hasOutputBias);
}

/// With `experts` above 0, each entry of the first axis has weights of its own.
Operand gatedLayers(NetworkBuilder& net, const std::string& name, const Operand& x, std::int64_t inner,
                    const TransformerBlock& block, std::int64_t experts = 0)
{
    const auto project = [&](const char* part, const Operand& from, std::int64_t outputs) {
        if (experts == 0) {
            return net.dense(name + part, from, outputs, block.hasFfnBiases);
        }
        Operand y = net.matMul(name + part, from, NetworkBuilder::constant({experts, from.shape.back(), outputs}));
        net.layerOf(y).otherParameters = block.hasFfnBiases ? checkedMultiply(experts, outputs) : 0;
        return y;
    };
    const Operand gate = net.activation(project(".gate", x, inner), "Silu");
    const Operand up = project(".up", x, inner);
    return project(".down", net.elementwise(name + ".mul", "Mul", gate, up), block.width);
}

Operand mixtureOfExperts(NetworkBuilder& net, const std::string& name, const Operand& x, const TransformerBlock& block)
{
    const Experts& experts = block.experts;
    const Operand choice =
        net.softmax(name + ".choice", net.dense(name + ".router", x, experts.count, block.hasFfnBiases));
    const std::int64_t visits = checkedProduct({x.shape[0], x.shape[1], experts.active});
    const std::int64_t reached = std::min(visits, experts.count);
    const std::int64_t busier = visits % reached;
    Layer sum{.kind = LayerKind::Reduce, .op = "ReduceSum", .output = x.shape};
    for (const bool isBusier : {false, true}) {
        if (const std::int64_t count = isBusier ? busier : reached - busier; count > 0) {
            const std::string part = name + (isBusier ? ".busier_experts" : ".experts");
            const Operand routed =
                net.append(part + ".gather", {.kind = LayerKind::Move,
                                              .op = "Gather",
                                              .inputs = {x, choice},
                                              .output = {count, visits / reached + (isBusier ? 1 : 0), block.width}});
            sum.inputs.push_back(gatedLayers(net, part, routed, experts.width, block, count));
        }
    }
    // The experts that no token reaches are still among the parameters.
    const std::int64_t biases = block.hasFfnBiases ? 2 * experts.width + block.width : 0;
    sum.otherParameters =
        checkedMultiply(experts.count - reached, checkedAdd(checkedProduct({3, block.width, experts.width}), biases));
    Operand y = net.append(name + ".combine", std::move(sum));
    if (experts.sharedWidth > 0) {
        y = net.add(name + ".with_shared", y, gatedLayers(net, name + ".shared", x, experts.sharedWidth, block));
    }
    return y;
}

Operand feedForward(NetworkBuilder& net, const std::string& name, const Operand& x, const TransformerBlock& block)
{
    if (block.experts.count > 0) {
        return mixtureOfExperts(net, name, x, block);
    }
    const std::int64_t inner = block.ffnWidth > 0 ? block.ffnWidth : checkedMultiply(4, block.width);
    if (block.isLlamaStyle) {
        return gatedLayers(net, name, x, inner, block);
    }
    return net.dense(name + ".down", net.activation(net.dense(name + ".up", x, inner), "Gelu"), block.width);
}

} // namespace

std::int64_t TransformerBlock::cachedValues() const
{
    return latent.rank > 0 ? latent.rank + latent.rotarySize : checkedProduct({2, keyHeads(), valuesInHead()});
}

Operand addTransformerBlock(NetworkBuilder& net, const std::string& name, const Operand& x,
                            const TransformerBlock& block)
{
    Operand stream = x;
    for (const bool isAttention : {true, false}) {
        const std::string part = name + (isAttention ? ".attention" : ".ffn");
        Operand y = block.normsFirst ? net.norm(part + ".norm", stream, block.norm()) : stream;
        y = isAttention ? attention(net, part, y, block) : feedForward(net, part, y, block);
        y = block.normsResults ? net.norm(part + ".result_norm", y, block.norm()) : y;
        y = net.add(part + ".add", y, stream);
        stream = block.normsFirst ? y : net.norm(part + ".norm", y, block.norm());
    }
    return stream;
}

} // namespace accelscope::networks
