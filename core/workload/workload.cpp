#include "core/workload/workload.h"

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <functional>
#include <map>

namespace accelscope {
namespace {

void multiplyFirstAxis(TensorShape& shape, std::int64_t factor)
{
    if (shape.empty()) {
        shape.push_back(1);
    }
    shape.front() = checkedMultiply(shape.front(), factor);
}

void multiplyLayerBatch(Layer& layer, std::int64_t factor)
{
    for (Operand& operand : layer.inputs) {
        if (!operand.isConstant()) {
            multiplyFirstAxis(operand.shape, factor);
        }
    }
    multiplyFirstAxis(layer.output, factor);
    layer.conv.batch = checkedMultiply(layer.conv.batch, factor);
    layer.recurrence.batch = checkedMultiply(layer.recurrence.batch, factor);
    // Samples share weights, but each brings its own second operand to a product of activations.
    const bool bringsOwnOperand = layer.kind == LayerKind::MatMul && !layer.inputs[1].isConstant();
    std::int64_t& grown = bringsOwnOperand ? layer.product.count : layer.product.m;
    grown = checkedMultiply(grown, factor);
}

template <typename Count>
std::int64_t totalOf(const std::vector<Layer>& layers, const Count& count)
{
    std::int64_t total = 0;
    for (const Layer& layer : layers) {
        total = checkedAdd(total, std::invoke(count, layer));
    }
    return total;
}

void checkCounts(const Layer& layer)
{
    try {
        static_cast<void>(layer.macs());
        static_cast<void>(layer.inputElements());
        static_cast<void>(layer.outputElements());
    } catch (const InputError& error) {
        throw InputError(fmt::format("layer {}: {}", inQuotes(layer.name), error.what()));
    }
}

} // namespace

std::int64_t Workload::macs() const
{
    return totalOf(layers, &Layer::macs);
}

std::int64_t Workload::weights() const
{
    return totalOf(layers, [](const Layer& layer) { return layer.sharesWeights ? 0 : layer.weights; });
}

std::int64_t Workload::parameters() const
{
    return checkedAdd(weights(), totalOf(layers, &Layer::otherParameters));
}

std::vector<const Layer*> Workload::computeLayers() const
{
    std::vector<const Layer*> found;
    for (const Layer& layer : layers) {
        if (layer.isCompute()) {
            found.push_back(&layer);
        }
    }
    return found;
}

std::vector<std::vector<int>> Workload::consumers() const
{
    std::vector<std::vector<int>> readers(layers.size());
    for (int index = 0; index < std::ssize(layers); ++index) {
        for (const Operand& operand : layers[static_cast<std::size_t>(index)].inputs) {
            if (operand.producer < 0) {
                continue;
            }
            std::vector<int>& list = readers[static_cast<std::size_t>(operand.producer)];
            if (list.empty() || list.back() != index) {
                list.push_back(index);
            }
        }
    }
    return readers;
}

void finishWorkload(Workload& workload)
{
    const std::vector<std::vector<int>> readers = workload.consumers();
    std::map<std::string, int> uses;
    for (std::size_t index = 0; index < workload.layers.size(); ++index) {
        Layer& layer = workload.layers[index];
        const std::string given = layer.name.empty() ? layer.op : layer.name;
        layer.name = given;
        for (int use = ++uses[given]; use > 1; use = ++uses[given]) {
            layer.name = fmt::format("{} #{}", given, use);
            if (uses.emplace(layer.name, 1).second) {
                break;
            }
        }
        layer.isOutput = layer.isOutput || readers[index].empty();
        checkCounts(layer);
    }
    static_cast<void>(workload.macs());
    static_cast<void>(workload.parameters());
}

void multiplyBatch(Workload& workload, std::int64_t factor)
{
    if (factor == 1) {
        return;
    }
    workload.batch = checkedMultiply(workload.batch, factor);
    for (Layer& layer : workload.layers) {
        multiplyLayerBatch(layer, factor);
        checkCounts(layer);
    }
    static_cast<void>(workload.macs());
}

} // namespace accelscope
