// Operators with a geometry: convolutions, products, recurrent layers and pooling.

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/text.h"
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
    return outcomeOf(std::move(layer), {0, filters});
}

Outcome conv(const NodeView& view, std::size_t filters)
{
    const Window window = windowOf(view, spatialAxes(view.shape(filters)));
    return withFilters(convLayer(view.facts(0).operand(), view.shape(filters)[0], window, view.integer("group", 1)),
                       view, filters);
}

Outcome convTranspose(const NodeView& view)
{
    const Window window = windowOf(view, spatialAxes(view.shape(1)));
    const std::int64_t groups = view.integer("group", 1);
    Layer layer =
        convTransposeLayer(view.facts(0).operand(), checkedMultiply(view.shape(1)[1], groups), window, groups);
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

Outcome product(const NodeView& view, std::size_t second)
{
    return outcomeOf(matMulLayer(transposedIf(view.integer("transA", 0) != 0, view.facts(0).operand()),
                                 transposedIf(view.integer("transB", 0) != 0, view.facts(second).operand())),
                     {0, second});
}

/// ONNX Runtime's product with packed weights, whose real shape is in the attributes.
Outcome packedProduct(const NodeView& view)
{
    const Operand weights{.shape = {view.integer("K", 0), view.integer("N", 0)}, .source = OperandSource::Constant};
    return outcomeOf(matMulLayer(view.facts(0).operand(), weights), {0, 1});
}

/// The size of each letter of one side of an Einsum. Axes under "..." get the digits, counted from the last.
std::map<char, std::int64_t> lettersOf(std::string_view term, const TensorShape& shape, std::size_t& hiddenAxes)
{
    std::string letters(term);
    if (const std::size_t dots = letters.find("..."); dots != std::string::npos && shape.size() + 3 >= letters.size()) {
        const std::size_t count = std::min<std::size_t>(shape.size() + 3 - letters.size(), 10);
        letters.replace(dots, 3, std::string_view("9876543210").substr(10 - count));
        hiddenAxes = std::max(hiddenAxes, count);
    }
    std::map<char, std::int64_t> sizes;
    for (std::size_t axis = 0; axis < std::min(letters.size(), shape.size()); ++axis) {
        sizes[letters[axis]] = shape[axis];
    }
    if (sizes.size() != shape.size() || letters.size() != shape.size()) {
        throw InputError(fmt::format("{} does not name each axis of {} once", inQuotes(term), shapeText(shape)));
    }
    return sizes;
}

Outcome einsum(const NodeView& view)
{
    const std::string equation = replacedAll(view.text("equation"), " ", "");
    const std::size_t comma = equation.find(',');
    const std::size_t arrow = equation.find("->");
    if (view.inputCount() != 2 || arrow == std::string::npos || comma > arrow) {
        throw InputError(
            fmt::format("{} is not a product of two operands with an explicit result", inQuotes(equation)));
    }
    std::size_t hiddenAxes = 0;
    auto left = lettersOf(equation.substr(0, comma), view.shape(0), hiddenAxes);
    auto right = lettersOf(equation.substr(comma + 1, arrow - comma - 1), view.shape(1), hiddenAxes);
    const std::string result =
        replacedAll(equation.substr(arrow + 2), "...", std::string_view("9876543210").substr(10 - hiddenAxes));

    MatrixProduct sizes{1, 1, 1, 1};
    TensorShape output;
    for (const char letter : result) {
        const std::int64_t a = left.contains(letter) ? left.extract(letter).mapped() : 1;
        const std::int64_t b = right.contains(letter) ? right.extract(letter).mapped() : 1;
        output.push_back(broadcastShapes({a}, {b}).front());
        std::int64_t& grown = b == 1 ? sizes.m : (a == 1 ? sizes.n : sizes.count);
        grown = checkedMultiply(grown, output.back());
    }
    if (left != right) {
        throw InputError(fmt::format("the operands of {} differ in the axes that it sums", inQuotes(equation)));
    }
    for (const auto& [letter, size] : left) {
        sizes.k = checkedMultiply(sizes.k, size);
    }
    Operand a = view.facts(0).operand();
    Operand b = view.facts(1).operand();
    a.shape = {sizes.count, sizes.m, sizes.k};
    b.shape = {sizes.count, sizes.k, sizes.n};
    Layer layer = matMulLayer(a, b);
    layer.output = output;
    return outcomeOf(std::move(layer), {0, 1});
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
        outcomeOf(poolLayer(view.facts(0).operand(), view.node().op, windowOf(view, view.list("kernel_shape", {}))));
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
    return outcomeOf(poolLayer(view.facts(0).operand(), view.node().op, {.kernel = spatialAxes(view.shape(0))}));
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
        {{"MatMul", "Gemm", "FusedMatMul", "FusedGemm"}, MatMul, [](const NodeView& view) { return product(view, 1); }},
        {{"MatMulInteger", "MatMulIntegerToFloat", "DynamicQuantizeMatMul"},
         MatMul,
         [](const NodeView& view) { return product(view, 1); },
         {0, 1}},
        {{"QLinearMatMul", "QGemm"}, MatMul, [](const NodeView& view) { return product(view, 3); }, {0, 3}},
        {{"MatMulNBits"}, MatMul, packedProduct, {0, 1}},
        {{"Einsum"}, MatMul, einsum},
        {{"LSTM"}, Lstm, [](const NodeView& view) { return recurrent(view, Lstm); }, {0, 1, 2, 3, 5, 6}},
        {{"DynamicQuantizeLSTM"},
         Lstm,
         [](const NodeView& view) { return recurrent(view, Lstm, true); },
         {0, 1, 2, 3, 5, 6}},
        {{"GRU"}, Gru, [](const NodeView& view) { return recurrent(view, Gru); }, {0, 1, 2, 3, 5}},
        {{"RNN"}, Rnn, [](const NodeView& view) { return recurrent(view, Rnn); }, {0, 1, 2, 3, 5}},
        {{"MaxPool", "AveragePool", "LpPool", "QLinearAveragePool"}, Pool, pool, {0}},
        {{"GlobalAveragePool", "GlobalMaxPool", "GlobalLpPool", "QLinearGlobalAveragePool"}, Pool, globalPool, {0}},
        {{"MaxUnpool"}, Move, unpool, {0, 1}},
        {{"STFT"}, Unknown, spectrogram, {0}},
    };
}

} // namespace accelscope::onnx_import
