#include "simulators/systolic/network/network_plan.h"

#include "simulators/systolic/network/activation_buffers.h"

#include <algorithm>
#include <map>

namespace accelscope::systolic {
namespace {

/// These counts are estimated. A function of one value is one table look-up.
std::int64_t vectorOperations(const Layer& layer)
{
    const std::int64_t values = layer.outputElements();
    switch (layer.kind) {
    case LayerKind::Lstm: // five functions, three products and a sum for each hidden value
        return checkedMultiply(values, 9);
    case LayerKind::Gru: // three functions, three products and two sums
        return checkedMultiply(values, 8);
    case LayerKind::Rnn: // one function
        return values;
    case LayerKind::Pool:
        return checkedMultiply(values, layer.conv.kernelSize());
    case LayerKind::Norm: // a scale and a shift, after a mean, a difference and a variance unless those are stored
        return checkedMultiply(values, layer.op == "BatchNormalization" ? 2 : 5);
    case LayerKind::Softmax: // a maximum, a difference, an exponential, a sum and a quotient
        return checkedMultiply(values, 5);
    case LayerKind::Elementwise:
        return checkedMultiply(values, std::max<std::int64_t>(std::ssize(layer.inputs) - 1, 1));
    case LayerKind::Reduce:
        return layer.inputElements();
    case LayerKind::Activation:
    case LayerKind::Move:
        return values;
    default:
        return 0;
    }
}

std::vector<Transfer> vectorTransfers(const Layer& layer, std::size_t index, const ActivationBuffers& buffers)
{
    std::vector<Transfer> transfers;
    for (const Operand& operand : layer.inputs) {
        if (!buffers.isFusedTo(index, operand)) {
            // A slice or a look-up reads only what it delivers.
            const std::int64_t words = layer.kind == LayerKind::Move
                                           ? std::min(operand.elements(), layer.outputElements())
                                           : operand.elements();
            transfers.push_back({checkedMultiply(words, operand.isConstant() ? layer.weightBits : layer.activationBits),
                                 buffers.roomToRead(operand)});
        }
    }
    if (transfers.size() == layer.inputs.size()) {
        transfers.push_back(
            {checkedMultiply(layer.outputElements(), layer.activationBits), buffers.roomToWrite(index)});
    }
    return transfers;
}

template <typename Key>
std::size_t indexIn(std::vector<Key>& list, std::map<Key, std::size_t>& indices, const Key& key)
{
    const auto [found, isNew] = indices.emplace(key, list.size());
    if (isNew) {
        list.push_back(key);
    }
    return found->second;
}

} // namespace

NetworkPlan planNetwork(const Workload& workload, Convention convention)
{
    const ActivationBuffers buffers(workload);
    NetworkPlan plan;
    std::map<ArrayJob, std::size_t> jobs;
    std::map<std::string, std::size_t> operators;
    for (std::size_t index = 0; index < workload.layers.size(); ++index) {
        const Layer& layer = workload.layers[index];
        plan.hasConnections =
            plan.hasConnections || std::ranges::any_of(layer.inputs, [](const Operand& x) { return x.producer >= 0; });
        if (layer.isCompute()) {
            plan.arraySteps.push_back({.layer = index,
                                       .job = indexIn(plan.jobs, jobs, lowerLayer(layer, convention)),
                                       .inputRoomBits = buffers.roomToRead(layer.inputs[0]),
                                       .filterRoomBits = buffers.roomToRead(layer.inputs[1]),
                                       .outputRoomBits = buffers.roomToWrite(index)});
        }
        const std::int64_t operations = convention == Convention::Physical ? vectorOperations(layer) : 0;
        if (operations > 0) {
            plan.vectorSteps.push_back(
                {.op = indexIn(plan.vectorOperators, operators, layer.op),
                 .owner = std::max<std::size_t>(plan.arraySteps.size(), 1) - 1,
                 .operations = operations,
                 .transfers = layer.isCompute() ? std::vector<Transfer>() : vectorTransfers(layer, index, buffers)});
        }
    }
    return plan;
}

} // namespace accelscope::systolic
