#include "core/workload/layer.h"

#include "core/base/checked.h"
#include "core/base/error.h"

#include <fmt/core.h>

namespace accelscope {

std::int64_t WindowAxis::span() const
{
    return checkedAdd(checkedMultiply(kernel - 1, dilation), 1);
}

std::int64_t WindowAxis::windowCount(bool roundUp) const
{
    const std::int64_t padded = checkedAdd(input, checkedAdd(padBefore, padAfter));
    if (padded < span()) {
        if (roundUp && span() - padded < stride) {
            return 1;
        }
        throw InputError(fmt::format("a window {} wide does not fit an input of {}{}", span(), padded,
                                     padded == input ? "" : " with its padding"));
    }
    return (roundUp ? ceilDiv(padded - span(), stride) : (padded - span()) / stride) + 1;
}

std::int64_t Convolution::kernelSize() const
{
    return checkedProduct({depth().kernel, height().kernel, width().kernel});
}

std::int64_t Convolution::inputPixels() const
{
    return checkedProduct({depth().input, height().input, width().input});
}

std::int64_t Convolution::outputPixels() const
{
    return checkedProduct({depth().output, height().output, width().output});
}

std::int64_t MatrixProduct::macs() const
{
    return checkedProduct({count, m, n, k});
}

std::int64_t Layer::inputElements() const
{
    std::int64_t total = 0;
    for (const Operand& operand : inputs) {
        total = checkedAdd(total, operand.isConstant() ? 0 : operand.elements());
    }
    return total;
}

std::string_view kindName(LayerKind kind)
{
    constexpr std::array<std::string_view, 15> names{"conv",        "conv_transpose", "matmul", "lstm",    "gru",
                                                     "rnn",         "pool",           "norm",   "softmax", "activation",
                                                     "elementwise", "reduce",         "move",   "view",    "unknown"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view layerClass(const Layer& layer)
{
    if (layer.kind == LayerKind::Conv && layer.conv.groups > 1) {
        return layer.conv.isDepthwise() ? "depthwise" : "grouped";
    }
    if (layer.kind == LayerKind::Conv && layer.conv.kernelSize() == 1) {
        return "pointwise";
    }
    return layer.kind == LayerKind::MatMul && layer.weights > 0 ? "dense" : kindName(layer.kind);
}

MatrixProduct loweredProduct(const Convolution& conv, bool isTransposed)
{
    const std::int64_t filters = conv.filters / conv.groups;
    const std::int64_t channels = conv.channels / conv.groups;
    if (isTransposed) {
        return {.count = conv.groups,
                .m = checkedMultiply(conv.batch, conv.inputPixels()),
                .n = checkedMultiply(filters, conv.kernelSize()),
                .k = channels};
    }
    return {.count = conv.groups,
            .m = checkedMultiply(conv.batch, conv.outputPixels()),
            .n = filters,
            .k = checkedMultiply(channels, conv.kernelSize())};
}

} // namespace accelscope
