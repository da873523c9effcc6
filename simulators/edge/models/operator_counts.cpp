#include "simulators/edge/models/operator_counts.h"

#include "core/base/checked.h"
#include "core/base/collections.h"

#include <algorithm>
#include <numeric>

namespace accelscope::edge {
namespace {

bool isAmong(std::string_view op, std::initializer_list<std::string_view> names)
{
    return contains(names, op);
}

void add(std::int64_t& total, std::int64_t count)
{
    total = checkedAdd(total, count);
}

/// Engines remove these before they run a graph, or the series' precision already stands for them.
bool isFree(const Layer& layer, const Workload& workload, const std::vector<std::vector<int>>& consumers)
{
    if (layer.op == "BatchNormalization" && !layer.inputs.empty() && layer.inputs[0].producer >= 0) {
        const auto producer = static_cast<std::size_t>(layer.inputs[0].producer);
        return workload.layers[producer].kind == LayerKind::Conv && consumers[producer].size() == 1;
    }
    return isAmong(layer.op,
                   {"QuantizeLinear", "DequantizeLinear", "DynamicQuantizeLinear", "Identity", "Dropout", "Cast"});
}

std::int64_t& macsOfClass(const Layer& layer, OperatorCounts& counts)
{
    const std::string_view name = layerClass(layer);
    if (name == "pointwise") {
        return counts.pointwiseMacs;
    }
    if (name == "depthwise") {
        return counts.depthwiseMacs;
    }
    if (name == "matmul") {
        return counts.attentionMacs;
    }
    return name == "dense" || layer.isRecurrent() ? counts.denseMacs : counts.convMacs;
}

/// The passes over its values that an operator is spelt with.
struct Passes {
    std::int64_t transcendental = 0;
    std::int64_t elementwise = 0;
};

Passes passesOf(std::string_view op)
{
    if (isAmong(op, {"Gelu", "FastGelu", "BiasGelu"})) {
        return {1, 4};
    }
    if (isAmong(op, {"Silu", "Swish", "QuickGelu"})) {
        return {1, 1};
    }
    if (op == "HardSwish") {
        return {0, 2};
    }
    const bool isTranscendental = isAmong(op, {"Sigmoid", "QLinearSigmoid", "Erf", "Tanh", "Exp", "Log", "Pow", "Sqrt",
                                               "Sin", "Cos", "Elu", "Selu", "Celu", "Softplus", "Mish"});
    return isTranscendental ? Passes{1, 0} : Passes{0, 1};
}

void countLayer(const Layer& layer, OperatorCounts& counts)
{
    const std::int64_t values = layer.outputElements();
    add(counts.operators, 1);
    if (layer.isCompute()) {
        add(macsOfClass(layer, counts), layer.macs());
        add(counts.computeOutputs, values);
    } else if (layer.kind == LayerKind::Pool || layer.kind == LayerKind::Reduce) {
        add(counts.reduceValues, std::max(values, layer.inputElements()));
    } else if (layer.kind == LayerKind::Norm) {
        add(counts.normValues, values);
    } else if (layer.kind == LayerKind::Softmax) {
        add(counts.transcendentalValues, values);
    } else if (layer.kind == LayerKind::Move) {
        const bool computesPlaces = isAmong(layer.op, {"Resize", "Upsample", "DepthToSpace", "SpaceToDepth"});
        add(computesPlaces ? counts.elementwiseValues : counts.layoutValues, values);
    } else if (layer.kind != LayerKind::View) {
        const Passes passes = passesOf(layer.op);
        add(counts.transcendentalValues, checkedMultiply(values, passes.transcendental));
        add(counts.elementwiseValues, checkedMultiply(values, passes.elementwise));
        add(counts.operators, passes.transcendental + passes.elementwise - 1);
    }
}

} // namespace

std::int64_t OperatorCounts::macs() const
{
    const std::array others{pointwiseMacs, depthwiseMacs, denseMacs, attentionMacs};
    return std::accumulate(others.begin(), others.end(), convMacs, checkedAdd);
}

OperatorCounts countOperators(const Workload& workload)
{
    OperatorCounts counts{.parameters = workload.parameters()};
    const std::vector<std::vector<int>> consumers = workload.consumers();
    for (const Layer& layer : workload.layers) {
        if (!isFree(layer, workload, consumers)) {
            countLayer(layer, counts);
        }
    }
    return counts;
}

std::vector<OperatorCounts> countOperatorsByLayer(const Workload& workload)
{
    std::vector<OperatorCounts> all;
    const std::vector<std::vector<int>> consumers = workload.consumers();
    for (const Layer& layer : workload.layers) {
        all.push_back({.parameters = checkedAdd(layer.sharesWeights ? 0 : layer.weights, layer.otherParameters)});
        if (!isFree(layer, workload, consumers)) {
            countLayer(layer, all.back());
        }
    }
    return all;
}

std::string_view architectureKind(const Workload& workload)
{
    const auto convolutions = std::ranges::count(workload.layers, LayerKind::Conv, &Layer::kind);
    // A classifier may end in one softmax; attention has one in each block.
    const auto softmaxes = std::ranges::count(workload.layers, LayerKind::Softmax, &Layer::kind);
    const auto isProductOfActivations = [](const Layer& layer) { return layerClass(layer) == "matmul"; };
    if (softmaxes > 1 || std::ranges::any_of(workload.layers, isProductOfActivations)) {
        return convolutions > 1 ? "hybrid" : "transformer";
    }
    return convolutions > 0 ? "cnn" : "other";
}

} // namespace accelscope::edge
