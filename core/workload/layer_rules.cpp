#include "core/workload/layer_rules.h"

#include "core/base/checked.h"
#include "core/base/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

std::int64_t atLeast(std::int64_t minimum, std::int64_t value, std::string_view what)
{
    if (value < minimum) {
        throw InputError(fmt::format("{} is {}, but must be at least {}", what, value, minimum));
    }
    return value;
}

void requireValues(const TensorShape& shape)
{
    if (std::ranges::any_of(shape, [](std::int64_t size) { return size < 1; })) {
        throw InputError(fmt::format("its operand of shape {} has no values", shapeText(shape)));
    }
}

/// The window's axes over the input. Their output sizes hold only the output padding.
Convolution slide(const TensorShape& input, const Window& window)
{
    if (input.size() < 3 || input.size() > 5) {
        throw InputError(
            fmt::format("its input is {}, but needs batch, channels and one to three spatial axes", shapeText(input)));
    }
    requireValues(input);
    const std::size_t rank = input.size() - 2;
    Convolution conv{.batch = input[0], .channels = input[1], .filters = input[1]};
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const auto pick = [&](const TensorShape& values, std::int64_t minimum, std::string_view what) {
            if (values.size() != 1 && values.size() != rank) {
                throw InputError(fmt::format("{} has {} values for {} spatial axes", what, values.size(), rank));
            }
            return atLeast(minimum, values[values.size() == 1 ? 0 : axis], what);
        };
        conv.axes[3 - rank + axis] = {
            .input = input[2 + axis],
            .kernel = pick(window.kernel, 1, "the kernel"),
            .stride = pick(window.stride, 1, "the stride"),
            .dilation = pick(window.dilation, 1, "the dilation"),
            .padBefore = pick(window.padding, 0, "the padding"),
            .padAfter = pick(window.paddingAfter.empty() ? window.padding : window.paddingAfter, 0, "the padding"),
            .output = pick(window.outputPadding, 0, "the output padding")};
    }
    return conv;
}

void splitPadding(WindowAxis& axis, std::int64_t total)
{
    axis.padBefore = std::max<std::int64_t>(total, 0) / 2;
    axis.padAfter = std::max<std::int64_t>(total, 0) - axis.padBefore;
}

void setOutputs(Convolution& conv, const Window& window)
{
    for (WindowAxis& axis : conv.axes) {
        if (window.padsToSame) {
            const std::int64_t lastStart = (ceilDiv(axis.input, axis.stride) - 1) * axis.stride;
            splitPadding(axis, checkedAdd(lastStart, axis.span()) - axis.input);
        }
        axis.output = axis.windowCount(window.roundsUp);
        // As in PyTorch and ONNX, a window that would start in the end padding is dropped.
        if (window.roundsUp && checkedMultiply(axis.output - 1, axis.stride) >= axis.input + axis.padBefore) {
            --axis.output;
        }
    }
}

void setGroups(Convolution& conv, std::int64_t filters, std::int64_t groups)
{
    conv.filters = atLeast(1, filters, "the number of filters");
    conv.groups = atLeast(1, groups, "the number of groups");
    if (conv.channels % groups != 0 || filters % groups != 0) {
        throw InputError(fmt::format("{} groups must divide both its {} channels and its {} filters", groups,
                                     conv.channels, filters));
    }
}

Layer windowLayer(LayerKind kind, std::string op, const Operand& input, const Convolution& conv)
{
    Layer layer{
        .kind = kind, .op = std::move(op), .inputs = {input}, .output = {conv.batch, conv.filters}, .conv = conv};
    for (std::size_t axis = 5 - input.shape.size(); axis < 3; ++axis) {
        layer.output.push_back(conv.axes[axis].output);
    }
    return layer;
}

void addFilters(Layer& layer, TensorShape shape)
{
    for (std::size_t axis = 5 - layer.output.size(); axis < 3; ++axis) {
        shape.push_back(layer.conv.axes[axis].kernel);
    }
    layer.weights = elementCount(shape);
    layer.inputs.push_back({.shape = std::move(shape), .source = OperandSource::Constant});
    layer.product = loweredProduct(layer.conv, layer.kind == LayerKind::ConvTranspose);
}

} // namespace

Layer convLayer(const Operand& input, std::int64_t filters, const Window& window, std::int64_t groups)
{
    Convolution conv = slide(input.shape, window);
    setGroups(conv, filters, groups);
    setOutputs(conv, window);
    Layer layer = windowLayer(LayerKind::Conv, "Conv", input, conv);
    addFilters(layer, {filters, conv.channels / groups});
    return layer;
}

Layer convTransposeLayer(const Operand& input, std::int64_t filters, const Window& window, std::int64_t groups)
{
    Convolution conv = slide(input.shape, window);
    setGroups(conv, filters, groups);
    for (std::size_t index = 5 - input.shape.size(); index < 3; ++index) {
        WindowAxis& axis = conv.axes[index];
        const std::int64_t full =
            checkedAdd(checkedAdd(checkedMultiply(axis.input - 1, axis.stride), axis.span()), axis.output);
        const std::int64_t same = checkedMultiply(axis.input, axis.stride);
        if (window.padsToSame) {
            splitPadding(axis, full - same);
        }
        axis.output = window.padsToSame ? same : full - checkedAdd(axis.padBefore, axis.padAfter);
        atLeast(1, axis.output, "the output's size after its padding is cut off");
    }
    Layer layer = windowLayer(LayerKind::ConvTranspose, "ConvTranspose", input, conv);
    addFilters(layer, {conv.channels, filters / groups});
    return layer;
}

Layer poolLayer(const Operand& input, std::string op, const Window& window)
{
    Convolution conv = slide(input.shape, window);
    conv.groups = conv.channels;
    setOutputs(conv, window);
    return windowLayer(LayerKind::Pool, std::move(op), input, conv);
}

Layer matMulLayer(const Operand& a, const Operand& b)
{
    requireValues(a.shape);
    requireValues(b.shape);
    // A vector is a row on the left and a column on the right.
    TensorShape left = a.shape.size() == 1 ? TensorShape{1, a.shape[0]} : a.shape;
    TensorShape right = b.shape.size() == 1 ? TensorShape{b.shape[0], 1} : b.shape;
    if (left.empty() || right.empty() || left.back() != right[right.size() - 2]) {
        throw InputError(fmt::format("{} cannot be multiplied by {}", shapeText(a.shape), shapeText(b.shape)));
    }
    const std::size_t rank = std::max(left.size(), right.size());
    left.insert(left.begin(), rank - left.size(), 1);
    right.insert(right.begin(), rank - right.size(), 1);

    Layer layer{.kind = LayerKind::MatMul, .op = "MatMul", .inputs = {a, b}};
    layer.output = broadcastShapes({left.begin(), left.end() - 2}, {right.begin(), right.end() - 2});
    MatrixProduct& product = layer.product;
    product = {.count = 1, .m = left[rank - 2], .n = right.back(), .k = left.back()};
    for (std::size_t axis = 0; axis + 2 < rank; ++axis) {
        std::int64_t& grown = right[axis] == 1 ? product.m : (left[axis] == 1 ? product.n : product.count);
        grown = checkedMultiply(grown, layer.output[axis]);
    }
    if (a.shape.size() > 1) {
        layer.output.push_back(left[rank - 2]);
    }
    if (b.shape.size() > 1) {
        layer.output.push_back(right.back());
    }
    if (a.isConstant() && !b.isConstant()) {
        std::swap(layer.inputs[0], layer.inputs[1]);
        std::swap(product.m, product.n);
    }
    layer.weights = layer.inputs[1].isConstant() ? layer.inputs[1].elements() : 0;
    return layer;
}

Layer recurrentLayer(const Operand& input, LayerKind kind, Recurrence sizes)
{
    requireValues(input.shape);
    const bool isLstm = kind == LayerKind::Lstm;
    const bool isGru = kind == LayerKind::Gru;
    sizes.gates = isLstm ? 4 : (isGru ? 3 : 1);
    const std::int64_t gateRows = checkedMultiply(sizes.gates, atLeast(1, sizes.hiddenSize, "the hidden size"));
    Layer layer{.kind = kind, .op = isLstm ? "LSTM" : (isGru ? "GRU" : "RNN"), .recurrence = sizes};
    layer.inputs = {input,
                    {.shape = {sizes.directions, gateRows, sizes.inputSize}, .source = OperandSource::Constant},
                    {.shape = {sizes.directions, gateRows, sizes.hiddenSize}, .source = OperandSource::Constant}};
    layer.product = {.count = checkedMultiply(sizes.directions, sizes.steps),
                     .m = sizes.batch,
                     .n = gateRows,
                     .k = checkedAdd(sizes.inputSize, sizes.hiddenSize)};
    layer.weights = checkedAdd(layer.inputs[1].elements(), layer.inputs[2].elements());
    return layer;
}

} // namespace accelscope
