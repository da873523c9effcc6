#include "simulators/batching/hardware/layer_work.h"

#include "core/base/units.h"
#include "simulators/shared/array/array_timing.h"

#include <algorithm>
#include <cmath>

namespace accelscope::batching {
namespace {

/// How a datapath runs one step. The counts are of values.
struct StepWork {
    std::int64_t cycles = 0;
    std::int64_t weights = 0;
    std::int64_t operands = 0;    ///< for each lane
    std::int64_t partialSums = 0; ///< for each lane
};

StepWork stepWork(const Hardware& hardware, const RecurrentLayer& layer)
{
    const systolic::Gemm gemm{.m = hardware.lanes, .n = layer.gates * layer.width, .k = layer.inputs + layer.width};
    if (hardware.datapath == Datapath::DotProduct) {
        // Each gate has a unit, with its own part of the buffer, which works through that gate's rows one at a time.
        return {.cycles = ceilDiv(layer.gates, hardware.gateUnits) * layer.width * ceilDiv(gemm.k, hardware.dotWidth),
                .weights = gemm.n * gemm.k,
                .operands = gemm.n * gemm.k};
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
    return {.cycles = tiling.tiles() * tiling.period,
            .weights = operands * array.columns,
            .operands = operands,
            .partialSums = tiling.rowFolds * gemm.n};
}

double bytesOf(std::int64_t values, int bits)
{
    return static_cast<double>(values) * bits / 8;
}

/// One run of bytes for each lane, `strideBytes` apart.
dram::Stream laneRuns(const Hardware& hardware, bool isWrite, double runBytes, double strideBytes)
{
    const auto whole = [](double bytes) { return std::max<std::int64_t>(std::llround(std::ceil(bytes)), 1); };
    return {.isWrite = isWrite,
            .runBytes = whole(runBytes),
            .strideBytes = whole(strideBytes),
            .tileRows = hardware.lanes,
            .bytes = hardware.hasActivationsInDram ? runBytes * hardware.lanes : 0};
}

} // namespace

void Actions::add(const Actions& other, double times)
{
    for (const auto count : {&Actions::heldWeights, &Actions::streamedWeights, &Actions::macs, &Actions::inputs,
                             &Actions::outputs, &Actions::operands, &Actions::nearReads, &Actions::nearFills,
                             &Actions::bufferReads, &Actions::spilled, &Actions::partialSums, &Actions::state}) {
        this->*count += times * other.*count;
    }
}

/// What a buffer cannot hold comes from the next level out at each use.
LayerWork::LayerWork(const Hardware& hardware, const RecurrentLayer& layer)
{
    const StepWork work = stepWork(hardware, layer);
    cycles = work.cycles;
    macs = static_cast<double>(layer.gates * layer.width * (layer.inputs + layer.width));
    inputs = bytesOf(layer.inputs, hardware.activationBits);
    outputs = bytesOf(layer.width, hardware.activationBits);
    operands = bufferReads = bytesOf(work.operands, hardware.activationBits);
    partialSums = bytesOf(work.partialSums, hardware.sumBits());
    state = bytesOf(layer.stateVectors * layer.width, hardware.stateBits);

    const double vector = inputs + outputs; // a step reads its input, and the output of the step before
    if (hardware.datapath == Datapath::DotProduct) {
        const auto units = static_cast<double>(std::min(layer.gates, hardware.gateUnits));
        const double near = std::min(vector, hardware.inputBufferKib * bytesPerKib);
        bufferShare = units / static_cast<double>(hardware.gateUnits);
        nearReads = operands * (near / vector);
        nearFills = units * near;
        bufferReads = near + (operands - nearReads); // one read fills the lane's buffer in every unit
    }
    spilled = bufferReads * std::max(0.0, 1 - hardware.activationBufferMib * bytesPerMib / (hardware.lanes * vector));

    const double weightBytes = bytesOf(work.weights, hardware.weightBits);
    heldWeights = std::min(weightBytes, hardware.weightBufferMib * bytesPerMib * bufferShare);
    streamedWeights = weightBytes - heldWeights;
}

/// Weights lie in the order of their use, and a step's activations lane after lane. A request's state is one record,
/// of which each layer has a part.
LayerStreams::LayerStreams(const Hardware& hardware, const LayerWork& work, double requestStateBytes)
    : weights{.runBytes = 64 * bytesPerKib, .strideBytes = 64 * bytesPerKib, .bytes = work.weights()},
      inputs(laneRuns(hardware, false, work.inputs, work.inputs)),
      outputs(laneRuns(hardware, true, work.outputs, work.outputs)),
      restores(laneRuns(hardware, false, work.state, requestStateBytes)),
      saves(laneRuns(hardware, true, work.state, requestStateBytes))
{
}

} // namespace accelscope::batching
