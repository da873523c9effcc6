// Operators with a geometry: convolutions, products, recurrent layers and pooling.

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/workload/import/onnx/onnx_operator.h"
#include "core/workload/layer_rules.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::onnx_import {
namespace {

Outcome outcomeOf(Layer layer, std::vector<std::size_t> multiplied = {})
{
    Tensor output{.shape = layer.output};
    return {.outputs = {std::move(output)}, .layer = std::move(layer), .multiplied = std::move(multiplied)};
}

/// ONNX Runtime moves the channels of some operators' activations, but not of their filters, to the last axis.
bool hasChannelsLast(const NodeView& view)
{
    return view.integer("channels_last", 0) != 0 || view.node().op == "NhwcMaxPool";
}

/// The first input, with its channels second as a layer has them.
Operand imageOf(const NodeView& view)
{
    Operand image = view.facts(0).operand();
    if (hasChannelsLast(view) && image.shape.size() > 2) {
        std::rotate(image.shape.begin() + 1, image.shape.end() - 1, image.shape.end());
    }
    return image;
}

/// For a layer that read imageOf(view). Its output goes back into the node's own layout.
Outcome imageOutcome(const NodeView& view, Layer layer, std::vector<std::size_t> multiplied = {})
{
    Outcome outcome = outcomeOf(std::move(layer), std::move(multiplied));
    if (TensorShape& shape = outcome.outputs.front().shape; hasChannelsLast(view)) {
        std::rotate(shape.begin() + 1, shape.begin() + 2, shape.end());
    }
    return outcome;
}

TensorShape spatialAxes(const TensorShape& shape)
{
    if (shape.size() < 3) {
        throw InputError(fmt::format("its operand of shape {} has no spatial axes", shapeText(shape)));
    }
    return {shape.begin() + 2, shape.end()};
}

Window windowOf(const NodeView& view, TensorShape kernel)
{
    Window window{.kernel = std::move(kernel),
                  .stride = view.list("strides", {1}),
                  .dilation = view.list("dilations", {1}),
                  .outputPadding = view.list("output_padding", {0}),
                  .padsToSame = view.text("auto_pad").starts_with("SAME"),
                  .roundsUp = view.integer("ceil_mode", 0) != 0};
    if (const TensorShape pads = view.list("pads", {}); !pads.empty() && view.text("auto_pad") != "VALID") {
        window.padding = {pads.begin(), pads.begin() + std::ssize(pads) / 2};
        window.paddingAfter = {pads.begin() + std::ssize(pads) / 2, pads.end()};
    }
    return window;
}

/// Puts the node's own filters in place of the ones that the layer was given.
Outcome withFilters(Layer layer, const NodeView& view, std::size_t filters)
{
    if (layer.inputs[1].shape != view.shape(filters)) {
        throw InputError(fmt::format("its filters are {}, but its input of {} in {} group(s) needs {}",
                                     shapeText(view.shape(filters)), shapeText(view.shape(0)), layer.conv.groups,
                                     shapeText(layer.inputs[1].shape)));
    }
    layer.inputs[1] = view.facts(filters).operand();
    if (!layer.inputs[1].isConstant()) {
        layer.weights = 0;
    }
    return imageOutcome(view, std::move(layer), {0, filters});
}

Outcome conv(const NodeView& view, std::size_t filters)
{
    const Window window = windowOf(view, spatialAxes(view.shape(filters)));
    return withFilters(convLayer(imageOf(view), view.shape(filters)[0], window, view.integer("group", 1)), view,
                       filters);
}

Outcome convTranspose(const NodeView& view)
{
    const Window window = windowOf(view, spatialAxes(view.shape(1)));
    const std::int64_t groups = view.integer("group", 1);
    Layer layer = convTransposeLayer(imageOf(view), checkedMultiply(view.shape(1)[1], groups), window, groups);
    const TensorShape wanted = view.list("output_shape", {});
    for (std::size_t back = 1; back <= std::min(wanted.size(), layer.output.size() - 2); ++back) {
        const std::int64_t size = std::max<std::int64_t>(wanted[wanted.size() - back], 1);
        layer.output[layer.output.size() - back] = size;
        layer.conv.axes[3 - back].output = size;
    }
    return withFilters(std::move(layer), view, 1);
}

Operand transposedIf(bool isTransposed, Operand operand)
{
    if (isTransposed && operand.shape.size() >= 2) {
        std::swap(operand.shape[operand.shape.size() - 2], operand.shape.back());
    }
    return operand;
}

/// `side` is "A" or "B". FusedMatMul's transBatch first moves the leading axis behind the batch axes.
Operand factorOf(const NodeView& view, std::size_t input, const std::string& side)
{
    Operand operand = view.facts(input).operand();
    if (view.integer("transBatch" + side, 0) != 0 && operand.shape.size() > 2) {
        std::rotate(operand.shape.begin(), operand.shape.begin() + 1, operand.shape.end() - 1);
    }
    return transposedIf(view.integer("trans" + side, 0) != 0, std::move(operand));
}

Outcome product(const NodeView& view, std::size_t second)
{
    return outcomeOf(matMulLayer(factorOf(view, 0, "A"), factorOf(view, second, "B")), {0, second});
}

/// ONNX Runtime's product with packed weights, whose real shape is in the attributes.
Outcome packedProduct(const NodeView& view)
{
    const Operand weights{.shape = {view.integer("K", 0), view.integer("N", 0)}, .source = OperandSource::Constant};
    return outcomeOf(matMulLayer(view.facts(0).operand(), weights), {0, 1});
}

Outcome recurrent(const NodeView& view, LayerKind kind, bool hasTransposedWeights = false)
{
    const TensorShape& x = view.shape(0);
    const TensorShape weights = transposedIf(hasTransposedWeights, view.facts(1).operand()).shape;
    const TensorShape recurrentWeights = transposedIf(hasTransposedWeights, view.facts(2).operand()).shape;
    if (x.size() != 3 || recurrentWeights.size() != 3 || recurrentWeights[0] < 1) {
        throw InputError("its input and its weights must have three axes each");
    }
    const bool isBatchFirst = view.integer("layout", 0) != 0;
    const Recurrence sizes{.steps = x[isBatchFirst ? 1 : 0],
                           .batch = x[isBatchFirst ? 0 : 1],
                           .directions = recurrentWeights[0],
                           .inputSize = x[2],
                           .hiddenSize = recurrentWeights[2]};
    Layer layer = recurrentLayer(view.facts(0).operand(), kind, sizes);
    if (layer.inputs[1].shape != weights) {
        throw InputError(fmt::format("its weights are {}, but its input of {} needs {}", shapeText(weights),
                                     shapeText(x), shapeText(layer.inputs[1].shape)));
    }
    layer.output = isBatchFirst ? TensorShape{sizes.batch, sizes.steps, sizes.directions, sizes.hiddenSize}
                                : TensorShape{sizes.steps, sizes.directions, sizes.batch, sizes.hiddenSize};
    Outcome outcome = outcomeOf(std::move(layer), {0, 1, 2});
    outcome.outputs.resize(3, {.shape = isBatchFirst ? TensorShape{sizes.batch, sizes.directions, sizes.hiddenSize}
                                                     : TensorShape{sizes.directions, sizes.batch, sizes.hiddenSize}});
    return outcome;
}

Outcome pool(const NodeView& view)
{
    Outcome outcome =
        imageOutcome(view, poolLayer(imageOf(view), view.node().op, windowOf(view, view.list("kernel_shape", {}))));
    outcome.outputs.push_back(outcome.outputs.front()); // MaxPool's indices
    return outcome;
}

Outcome unpool(const NodeView& view)
{
    const Window window = windowOf(view, view.list("kernel_shape", {}));
    const TensorShape shape =
        view.has(2) ? view.integers(2) : convTransposeLayer(view.facts(0).operand(), 1, window).output;
    Tensor output = tabulate(shape, false, false, {});
    output.shape[axisIndex(1, shape.size())] = view.shape(0)[axisIndex(1, view.shape(0).size())];
    return {.outputs = {std::move(output)}};
}

/// Only its shape is known, so that the layers after it can be costed.
Outcome spectrogram(const NodeView& view)
{
    const TensorShape& signal = view.shape(0);
    const std::int64_t frame = view.has(3) ? toInteger(view.scalar(3)) : elementCount(view.shape(2));
    const WindowAxis axis{.input = signal[axisIndex(1, signal.size())],
                          .kernel = std::max<std::int64_t>(frame, 1),
                          .stride = std::max<std::int64_t>(toInteger(view.scalar(1)), 1)};
    const std::int64_t bins = view.integer("onesided", 1) != 0 ? axis.kernel / 2 + 1 : axis.kernel;
    return {.outputs = {{.shape = {signal[0], axis.windowCount(), bins, 2}}}};
}

Outcome globalPool(const NodeView& view)
{
    const Operand image = imageOf(view);
    return imageOutcome(view, poolLayer(image, view.node().op, {.kernel = spatialAxes(image.shape)}));
}

} // namespace

std::vector<Operator> computeOperators()
{
    using enum LayerKind;
    return {
        {{"Conv", "ConvInteger", "FusedConv"}, Conv, [](const NodeView& view) { return conv(view, 1); }, {0, 1, 2}},
        {{"DeformConv"}, Conv, [](const NodeView& view) { return conv(view, 1); }},
        {{"QLinearConv"}, Conv, [](const NodeView& view) { return conv(view, 3); }, {0, 3, 8}},
        {{"ConvTranspose"}, ConvTranspose, convTranspose},
        {{"MatMul", "Gemm", "FusedMatMul", "TransposeMatMul", "FusedGemm"},
         MatMul,
         [](const NodeView& view) { return product(view, 1); }},
        {{"MatMulInteger", "MatMulIntegerToFloat", "DynamicQuantizeMatMul"},
         MatMul,
         [](const NodeView& view) { return product(view, 1); },
         {0, 1}},
        {{"QLinearMatMul", "QGemm"}, MatMul, [](const NodeView& view) { return product(view, 3); }, {0, 3}},
        {{"MatMulNBits", "MatMulBnb4"}, MatMul, packedProduct, {0, 1}},
        {{"LSTM"}, Lstm, [](const NodeView& view) { return recurrent(view, Lstm); }, {0, 1, 2, 3, 5, 6}},
        {{"DynamicQuantizeLSTM"},
         Lstm,
         [](const NodeView& view) { return recurrent(view, Lstm, true); },
         {0, 1, 2, 3, 5, 6}},
        {{"GRU"}, Gru, [](const NodeView& view) { return recurrent(view, Gru); }, {0, 1, 2, 3, 5}},
        {{"RNN"}, Rnn, [](const NodeView& view) { return recurrent(view, Rnn); }, {0, 1, 2, 3, 5}},
        {{"MaxPool", "NhwcMaxPool", "AveragePool", "LpPool", "QLinearAveragePool"}, Pool, pool, {0}},
        {{"GlobalAveragePool", "GlobalMaxPool", "GlobalLpPool", "QLinearGlobalAveragePool"}, Pool, globalPool, {0}},
        {{"MaxUnpool"}, Move, unpool, {0, 1}},
        {{"STFT"}, Unknown, spectrogram, {0}},
    };
}

} // namespace accelscope::onnx_import
