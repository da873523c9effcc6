#include "simulators/shared/machine/footprint.h"

#include <algorithm>

namespace accelscope {

double footprintBytes(const Workload& workload)
{
    double residentBits = 0;
    double largestLayerBits = 0;
    for (const Layer& layer : workload.layers) {
        const auto weights = static_cast<double>(layer.sharesWeights ? 0 : layer.weights);
        residentBits += (weights + static_cast<double>(layer.otherParameters)) * layer.weightBits;
        double layerBits = static_cast<double>(layer.outputElements()) * layer.activationBits;
        for (const Operand& operand : layer.inputs) {
            if (!operand.isConstant()) {
                double& bits = operand.source == OperandSource::Cache ? residentBits : layerBits;
                bits += static_cast<double>(operand.elements()) * layer.activationBits;
            }
        }
        largestLayerBits = std::max(largestLayerBits, layerBits);
    }
    return (residentBits + largestLayerBits) / 8;
}

} // namespace accelscope
