#include "core/workload/network_builder.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workload/size_limits.h"

#include <fmt/core.h>

namespace accelscope {

NetworkBuilder::NetworkBuilder(std::string name, std::int64_t batch)
    : m_workload{.name = std::move(name), .batch = batch}
{
}

Operand NetworkBuilder::input(TensorShape sampleShape) const
{
    sampleShape.insert(sampleShape.begin(), m_workload.batch);
    checkAxisCount(sampleShape.size());
    return {.shape = std::move(sampleShape)};
}

Operand NetworkBuilder::constant(TensorShape shape)
{
    return {.shape = std::move(shape), .source = OperandSource::Constant};
}

Operand NetworkBuilder::conv(std::string name, const Operand& x, std::int64_t filters, const Window& window,
                             std::int64_t groups)
{
    Layer layer = convLayer(x, filters, window, groups);
    layer.otherParameters = filters;
    return append(std::move(name), std::move(layer));
}

Operand NetworkBuilder::convTranspose(std::string name, const Operand& x, std::int64_t filters, const Window& window,
                                      std::int64_t groups)
{
    Layer layer = convTransposeLayer(x, filters, window, groups);
    layer.otherParameters = filters;
    return append(std::move(name), std::move(layer));
}

Operand NetworkBuilder::dense(std::string name, const Operand& x, std::int64_t outputs, bool hasBias)
{
    Layer layer = matMulLayer(x, constant({x.shape[axisIndex(-1, x.shape.size())], outputs}));
    layer.otherParameters = hasBias ? outputs : 0;
    return append(std::move(name), std::move(layer));
}

Operand NetworkBuilder::matMul(std::string name, const Operand& a, const Operand& b)
{
    return append(std::move(name), matMulLayer(a, b));
}

Operand NetworkBuilder::recurrent(std::string name, const Operand& x, LayerKind kind, std::int64_t hidden,
                                  std::int64_t directions)
{
    if (x.shape.size() != 3) {
        throw InputError(fmt::format("its input is {}, but needs batch, steps and features", shapeText(x.shape)));
    }
    Layer layer = recurrentLayer(x, kind,
                                 {.steps = x.shape[1],
                                  .batch = x.shape[0],
                                  .directions = directions,
                                  .inputSize = x.shape[2],
                                  .hiddenSize = hidden});
    layer.output = {x.shape[0], x.shape[1], checkedMultiply(directions, hidden)};
    layer.otherParameters = checkedProduct({2, directions, layer.product.n});
    return append(std::move(name), std::move(layer));
}

Operand NetworkBuilder::pool(std::string name, const Operand& x, std::string op, const Window& window)
{
    return append(std::move(name), poolLayer(x, std::move(op), window));
}

Operand NetworkBuilder::globalPool(std::string name, const Operand& x)
{
    const TensorShape kernel = x.shape.size() > 2 ? TensorShape(x.shape.begin() + 2, x.shape.end()) : TensorShape{1};
    return pool(std::move(name), x, "GlobalAveragePool", {.kernel = kernel});
}

Operand NetworkBuilder::norm(std::string name, const Operand& x, std::string op)
{
    const bool isRms = op == "RMSNormalization";
    const std::int64_t scaled = x.shape[axisIndex(isRms || op == "LayerNormalization" ? -1 : 1, x.shape.size())];
    const std::int64_t parameters = op == "LRN" ? 0 : checkedMultiply(scaled, isRms ? 1 : 2);
    return append(std::move(name), {.kind = LayerKind::Norm,
                                    .op = std::move(op),
                                    .inputs = {x},
                                    .output = x.shape,
                                    .otherParameters = parameters});
}

Operand NetworkBuilder::softmax(std::string name, const Operand& x)
{
    return append(std::move(name), {.kind = LayerKind::Softmax, .op = "Softmax", .inputs = {x}, .output = x.shape});
}

Operand NetworkBuilder::activation(const Operand& x, std::string op)
{
    return appendAfter(x, LayerKind::Activation, std::move(op), x.shape);
}

Operand NetworkBuilder::elementwise(std::string name, std::string op, const Operand& a, const Operand& b)
{
    Layer layer{.kind = LayerKind::Elementwise,
                .op = std::move(op),
                .inputs = {a, b},
                .output = broadcastShapes(a.shape, b.shape)};
    layer.otherParameters = checkedAdd(a.elements(), b.elements()) - layer.inputElements();
    return append(std::move(name), std::move(layer));
}

Operand NetworkBuilder::add(std::string name, const Operand& a, const Operand& b)
{
    return elementwise(std::move(name), "Add", a, b);
}

Operand NetworkBuilder::reduce(std::string name, const Operand& x, std::string op, std::int64_t axis)
{
    TensorShape output = x.shape;
    output.erase(output.begin() + static_cast<std::ptrdiff_t>(axisIndex(axis, output.size())));
    return append(std::move(name), {.kind = LayerKind::Reduce, .op = std::move(op), .inputs = {x}, .output = output});
}

Operand NetworkBuilder::embedding(std::string name, const Operand& tokens, std::int64_t vocabulary, std::int64_t width)
{
    TensorShape output = tokens.shape;
    output.push_back(width);
    return append(std::move(name), {.kind = LayerKind::Move,
                                    .op = "Gather",
                                    .inputs = {constant({vocabulary, width}), tokens},
                                    .output = output,
                                    .otherParameters = checkedMultiply(vocabulary, width)});
}

Operand NetworkBuilder::concat(std::string name, const std::vector<Operand>& parts, std::int64_t axis)
{
    const auto shapes = mapped<TensorShape>(parts, &Operand::shape);
    return append(
        std::move(name),
        {.kind = LayerKind::Move, .op = "Concat", .inputs = parts, .output = concatenatedShape(shapes, axis)});
}

Operand NetworkBuilder::transpose(const Operand& x, const std::vector<std::int64_t>& order)
{
    return move(x, "Transpose", permutedShape(x.shape, order));
}

Operand NetworkBuilder::move(const Operand& x, std::string op, TensorShape output)
{
    return appendAfter(x, LayerKind::Move, std::move(op), std::move(output));
}

Operand NetworkBuilder::reshape(const Operand& x, TensorShape shape)
{
    return appendAfter(x, LayerKind::View, "Reshape", reshapedShape(x.shape, std::move(shape)));
}

Operand NetworkBuilder::flatten(const Operand& x)
{
    return appendAfter(x, LayerKind::View, "Flatten", reshapedShape(x.shape, {x.shape.at(0), -1}));
}

Operand NetworkBuilder::cache(const Operand& entries, TensorShape shape)
{
    layerOf(entries).isOutput = true;
    return {.shape = std::move(shape), .source = OperandSource::Cache, .producer = entries.producer};
}

Operand NetworkBuilder::append(std::string name, Layer layer)
{
    checkLayerCount(m_workload.layers.size() + 1);
    if (name.size() > maxLayerNameLength) {
        throw InputError(fmt::format("a layer's name may have at most {} characters", maxLayerNameLength));
    }
    checkAxisCount(layer.output.size());
    layer.name = std::move(name);
    m_workload.layers.push_back(std::move(layer));
    return {.shape = m_workload.layers.back().output,
            .source = OperandSource::Layer,
            .producer = static_cast<int>(m_workload.layers.size()) - 1};
}

Layer& NetworkBuilder::layerOf(const Operand& x)
{
    return m_workload.layers.at(static_cast<std::size_t>(x.producer));
}

Workload NetworkBuilder::finish()
{
    finishWorkload(m_workload);
    return std::move(m_workload);
}

Operand NetworkBuilder::appendAfter(const Operand& x, LayerKind kind, std::string op, TensorShape output)
{
    // In a long chain of such layers the name stops growing, and finishWorkload numbers the equal ones.
    constexpr std::size_t longestGrown = 120;
    std::string name = x.producer < 0 ? "input" : layerOf(x).name;
    name += name.size() < longestGrown ? "." + lowerCase(op) : "";
    return append(std::move(name), {.kind = kind, .op = std::move(op), .inputs = {x}, .output = std::move(output)});
}

} // namespace accelscope
