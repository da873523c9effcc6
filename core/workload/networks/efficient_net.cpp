#include "core/workload/network_builder.h"
#include "core/workload/networks/definitions.h"

#include <fmt/core.h>

namespace accelscope::networks {
namespace {

Window same(std::int64_t kernel, std::int64_t stride)
{
    return {.kernel = {kernel}, .stride = {stride}, .padsToSame = true};
}

Operand normedConv(NetworkBuilder& net, const std::string& name, const Operand& x, std::int64_t filters,
                   const Window& window = {}, std::int64_t groups = 1)
{
    const Operand y = net.conv(name, x, filters, window, groups);
    net.layerOf(y).otherParameters = 0;
    return net.norm(name + ".norm", y, "GroupNormalization");
}

struct InvertedStage {
    std::int64_t expansion, filters, repeats, kernel, stride;
};

Operand invertedBlock(NetworkBuilder& net, const std::string& name, const Operand& x, const InvertedStage& stage,
                      std::int64_t stride)
{
    const std::int64_t inner = x.shape[1] * stage.expansion;
    Operand y = stage.expansion == 1 ? x : net.activation(normedConv(net, name + ".expand", x, inner, {}), "Silu");
    y = net.activation(normedConv(net, name + ".grouped", y, inner, same(stage.kernel, stride), inner / 16), "Silu");
    Operand gate = net.conv(name + ".squeeze", net.globalPool(name + ".pool", y), x.shape[1] / 4, {});
    gate = net.activation(net.conv(name + ".excite", net.activation(gate, "Silu"), inner, {}), "Sigmoid");
    y = normedConv(net, name + ".project", net.elementwise(name + ".gate", "Mul", y, gate), stage.filters, {});
    return y.shape == x.shape ? net.add(name + ".add", y, x) : y;
}

} // namespace

Workload efficientNetB4G16(std::int64_t batch)
{
    constexpr std::array<InvertedStage, 7> stages{{{1, 24, 2, 3, 1},
                                                   {4, 32, 4, 3, 2},
                                                   {4, 56, 4, 5, 2},
                                                   {4, 112, 6, 3, 2},
                                                   {4, 160, 6, 5, 1},
                                                   {4, 272, 8, 5, 2},
                                                   {4, 448, 2, 3, 1}}};
    NetworkBuilder net("efficientnet-b4-g16", batch);
    Operand x = net.activation(normedConv(net, "stem", net.input({3, 380, 380}), 48, same(3, 2)), "Silu");
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        for (std::int64_t repeat = 0; repeat < stages[stage].repeats; ++repeat) {
            x = invertedBlock(net, fmt::format("block{}.{}", stage + 1, repeat), x, stages[stage],
                              repeat == 0 ? stages[stage].stride : 1);
        }
    }
    x = net.activation(normedConv(net, "top", x, 1792, {}), "Silu");
    net.dense("fc", net.flatten(net.globalPool("avgpool", x)), 1000);
    return net.finish();
}

} // namespace accelscope::networks
