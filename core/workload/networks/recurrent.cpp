#include "core/workload/network_builder.h"
#include "core/workload/networks/definitions.h"

#include <fmt/core.h>

namespace accelscope::networks {
namespace {

/// Bahdanau's attention: a score is a learned weighting of tanh(query + key).
Operand additiveAttention(NetworkBuilder& net, const Operand& decoded, const Operand& encoded)
{
    const std::int64_t batch = decoded.shape[0];
    const std::int64_t width = decoded.shape[2];
    const Operand query = net.reshape(net.dense("attention.query", decoded, width, false), {batch, -1, 1, width});
    const Operand key = net.reshape(net.dense("attention.key", encoded, width, false), {batch, 1, -1, width});
    Operand scores = net.activation(net.add("attention.add", query, key), "Tanh");
    scores = net.reshape(net.dense("attention.scores", scores, 1, false), {batch, decoded.shape[1], -1});
    return net.matMul("attention.context", net.softmax("attention.softmax", scores), encoded);
}

} // namespace

/// Amodei et al., ICML 2016, in its common small form: two convolutions, and five bidirectional GRU layers of 800 whose
/// directions are summed.
Workload deepSpeech2(std::int64_t batch, std::int64_t frames)
{
    constexpr std::int64_t hidden = 800;
    NetworkBuilder net("deepspeech2", batch);
    Operand x = net.input({1, 161, frames});
    x = net.activation(net.conv("conv1", x, 32, {.kernel = {41, 11}, .stride = {2, 2}, .padding = {20, 5}}), "Clip");
    x = net.activation(net.conv("conv2", x, 32, {.kernel = {21, 11}, .stride = {2, 1}, .padding = {10, 5}}), "Clip");
    const std::int64_t steps = x.shape[3];
    x = net.transpose(net.reshape(x, {batch, -1, steps}), {0, 2, 1});
    for (int index = 1; index <= 5; ++index) {
        const std::string name = fmt::format("gru{}", index);
        x = net.reshape(net.recurrent(name, x, LayerKind::Gru, hidden, 2), {batch, steps, 2, hidden});
        x = net.reduce(name + ".sum", x, "ReduceSum", 2);
    }
    net.softmax("softmax", net.dense("fc", x, 29, false));
    return net.finish();
}

/// Wu et al., 2016, at MLPerf's size: four encoder layers, the first bidirectional, and four decoder layers.
Workload gnmt(std::int64_t batch, std::int64_t tokens)
{
    constexpr std::int64_t hidden = 1024;
    constexpr std::int64_t vocabulary = 32000;
    NetworkBuilder net("gnmt", batch);
    const auto lstm = [&net](std::string_view side, int index, const Operand& input, const Operand& residual) {
        const std::string name = fmt::format("{}.lstm{}", side, index);
        const Operand y = net.recurrent(name, input, LayerKind::Lstm, hidden);
        return index >= 3 ? net.add(name + ".add", y, residual) : y;
    };

    Operand encoded = net.embedding("encoder.embedding", net.input({tokens}), vocabulary, hidden);
    encoded = net.recurrent("encoder.lstm1", encoded, LayerKind::Lstm, hidden, 2);
    for (int index = 2; index <= 4; ++index) {
        encoded = lstm("encoder", index, encoded, encoded);
    }
    Operand x = net.embedding("decoder.embedding", net.input({tokens}), vocabulary, hidden);
    x = lstm("decoder", 1, x, x);
    const Operand context = additiveAttention(net, x, encoded);
    for (int index = 2; index <= 4; ++index) {
        x = lstm("decoder", index, net.concat(fmt::format("decoder.concat{}", index), {x, context}, 2), x);
    }
    net.softmax("softmax", net.dense("classifier", x, vocabulary));
    return net.finish();
}

} // namespace accelscope::networks
