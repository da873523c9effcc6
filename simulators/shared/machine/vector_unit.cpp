#include "simulators/shared/machine/vector_unit.h"

#include "core/base/checked.h"
#include "core/workload/layer.h"

#include <algorithm>

namespace accelscope {

LogicCost vectorLaneCost(const Process& process)
{
    constexpr Mac unit{16, 16, 16, NumberFormat::Float};
    return process.mac(unit) + process.registers(3 * unit.sumBits);
}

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

std::int64_t valuesRead(const Layer& layer, const Operand& operand)
{
    return layer.kind == LayerKind::Move ? std::min(operand.elements(), layer.outputElements()) : operand.elements();
}

} // namespace accelscope
