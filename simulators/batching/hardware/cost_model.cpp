#include "simulators/batching/hardware/cost_model.h"

#include "core/base/text.h"
#include "simulators/shared/array/array_timing.h"
#include "simulators/shared/requests/nanoseconds.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::batching {
namespace {

/// How a datapath runs one step of a layer, which is a product of the lanes' vectors with all of its weights.
struct StepWork {
    std::int64_t cycles = 0;
    std::int64_t weights = 0;  ///< with any zeros that fill its tiles
    std::int64_t operands = 0; ///< values delivered for each lane
    double bufferShare = 1;    ///< of the weight buffer, that this layer can use
};

StepWork stepWork(const Hardware& hardware, const RecurrentLayer& layer)
{
    const systolic::Gemm gemm{.m = hardware.lanes, .n = layer.gates * layer.width, .k = layer.inputs + layer.width};
    if (hardware.datapath == Datapath::DotProduct) {
        // Each gate has a unit, with its own part of the buffer, which works through that gate's rows one at a time.
        const std::int64_t units = hardware.gateUnits;
        return {.cycles = ceilDiv(layer.gates, units) * layer.width * ceilDiv(gemm.k, hardware.dotWidth),
                .weights = gemm.n * gemm.k,
                .operands = gemm.n * gemm.k,
                .bufferShare = static_cast<double>(std::min(layer.gates, units)) / static_cast<double>(units)};
    }
    using namespace systolic;
    if (hardware.datapath == Datapath::OutputStationary) {
        // Each lane has a row. Results drain behind the next tile, which is how SCALE-Sim counts.
        const Tiling tiling =
            tile(gemm, {gemm.m, hardware.arrayColumns}, Dataflow::OutputStationary, Convention::ScaleSim, false);
        return {
            .cycles = tiling.tiles() * tiling.period, .weights = gemm.n * gemm.k, .operands = tiling.tiles() * gemm.k};
    }
    // A tile shifts in, a row a cycle, while the one before it meets the lanes (Jouppi et al., ISCA 2017, section 2).
    const ArrayShape array{hardware.arrayRows, hardware.arrayColumns};
    const Tiling tiling = tile(gemm, array, Dataflow::WeightStationary, Convention::Physical, true);
    const std::int64_t operands = tiling.tiles() * array.rows;
    return {.cycles = tiling.tiles() * tiling.period, .weights = operands * array.columns, .operands = operands};
}

/// Adds `count` such layers to the model, and returns the bytes that each streams at every step.
double addLayers(CostModel& model, const RecurrentLayer& layer, std::int64_t count)
{
    const auto bytesOf = [](std::int64_t values, double bits) { return static_cast<double>(values) * bits / 8; };
    const StepWork work = stepWork(model, layer);
    const double weightBytes = bytesOf(work.weights, model.weightBits);
    const double heldBytes = std::min(weightBytes, model.weightBufferMib * bytesPerMib * work.bufferShare);
    const double streamedBytes = weightBytes - heldBytes;
    const bool usesDram = model.hasActivationsInDram;
    const double stateBytes = bytesOf(layer.stateVectors * layer.width, model.stateBits);
    const double bytesPerNs = model.dramBytesPerNs;
    const double computeNs = static_cast<double>(work.cycles) * nsPerUs / model.clockMhz;
    model.layers.push_back({.count = count,
                            .loadNs = roundedNs(heldBytes / bytesPerNs),
                            .computeNs = roundedNs(std::max(computeNs, 1.0)),
                            .streamNs = roundedNs(streamedBytes / bytesPerNs),
                            .stateNs = usesDram ? stateBytes / bytesPerNs : 0});

    const auto times = static_cast<double>(count);
    const std::int64_t k = layer.inputs + layer.width;
    EventEnergies& energies = model.energies;
    energies.loadPj += times * heldBytes * (model.dramPjPerByte + model.sramWritePjPerByte);
    energies.stepSramPj += times * heldBytes * model.sramReadPjPerByte;
    energies.stepDramPj += times * streamedBytes * model.dramPjPerByte;
    energies.laneComputePj += times * static_cast<double>(layer.gates * layer.width * k) * model.macPj;
    energies.laneOperandPj += times * bytesOf(work.operands, model.activationBits) * model.operandPjPerByte;
    if (usesDram) {
        energies.laneDramPj += times * bytesOf(k, model.activationBits) * model.dramPjPerByte;
    }
    energies.statePj += times * stateBytes * (usesDram ? model.dramPjPerByte : model.sramReadPjPerByte);
    return streamedBytes;
}

/// With `keep_weights`, a network that fits the buffer whole is never loaded again.
void keepWeights(CostModel& model, const Network& network)
{
    double neededMib = 0;
    for (const RecurrentLayer& layer : network.layers) {
        const StepWork work = stepWork(model, layer);
        neededMib += static_cast<double>(work.weights) * model.weightBits / 8 / work.bufferShare / bytesPerMib;
    }
    if (neededMib > model.weightBufferMib) {
        model.warnings.push_back(fmt::format("keep_weights has no effect: it needs weight_buffer_mib of at least {}",
                                             readableNumber(neededMib)));
        return;
    }
    model.energies.loadPj = 0;
    for (LayerTiming& layer : model.layers) {
        layer.loadNs = 0;
    }
}

} // namespace

LayerPhases CostModel::phases(const LayerTiming& layer, std::int64_t steps, std::int64_t stateMoves) const
{
    const std::int64_t stepsNs = checkedMultiply(steps, layer.stepNs());
    std::int64_t stallNs = layer.loadNs;
    if (overlapsLoads) {
        // The load has the channel only while streaming leaves it free.
        stallNs = std::max<std::int64_t>(0, stallNs - (stepsNs - steps * layer.streamNs));
    } else if (steps > 0) {
        // A weight's first fetch is not overlapped, whether it is then held or not. Otherwise a smaller buffer would
        // hide more of the load, and so be faster.
        stallNs += std::max<std::int64_t>(0, layer.streamNs - (stepsNs - steps * layer.computeNs));
    }
    return {.stallNs = stallNs,
            .computeNs = stepsNs,
            .stateNs = roundedNs(static_cast<double>(stateMoves) * layer.stateNs)};
}

LayerPhases CostModel::passPhases(std::int64_t steps, std::int64_t stateMoves) const
{
    LayerPhases sum;
    for (const LayerTiming& layer : layers) {
        sum.add(phases(layer, steps, stateMoves), layer.count);
    }
    return sum;
}

CostModel::CostModel(const Hardware& hardware, const Network& network) : Hardware(hardware), warnings(network.warnings)
{
    double mostStreamed = 0;
    for (auto first = network.layers.begin(); first != network.layers.end();) {
        const auto last = std::find_if(first, network.layers.end(), [&](const auto& layer) { return layer != *first; });
        mostStreamed = std::max(mostStreamed, addLayers(*this, *first, last - first));
        first = last;
    }
    if (mostStreamed > 0 && weightBufferMib > 0) {
        warnings.push_back(fmt::format("a layer does not fit the weight buffer, so {} MiB of it is streamed from "
                                       "DRAM at every step",
                                       readableNumber(mostStreamed / bytesPerMib)));
    }
    if (keepsWeights) {
        keepWeights(*this, network);
    }
}

} // namespace accelscope::batching
