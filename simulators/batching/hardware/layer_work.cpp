#include "simulators/batching/hardware/layer_work.h"

#include "core/base/units.h"
#include "simulators/batching/hardware/dot_pipeline.h"
#include "simulators/shared/array/array_cost.h"

#include <algorithm>
#include <cmath>

namespace accelscope::batching {
namespace {

/// Asks the `systolic` simulator's model for some steps of a product, with its activations and sums on chip. In an
/// output-stationary array each lane has a row. In a weight-stationary one, a tile shifts in while the one before it
/// meets the lanes (Jouppi et al., ISCA 2017, section 2).
systolic::ArrayCost arrayCost(const Hardware& hardware, const Product& product, std::int64_t steps,
                              systolic::DramChannel channel)
{
    using namespace systolic;
    const bool holdsWeights = hardware.datapath == Datapath::WeightStationary;
    const Gemm gemm{.m = hardware.lanes, .n = product.allRows(), .k = product.length};
    const ArrayJob job{.gemm = gemm,
                       .steps = steps,
                       .inputWords = gemm.m * gemm.k,
                       .outputWords = gemm.m * gemm.n,
                       .inputBits = hardware.activationBits,
                       .filterBits = hardware.weightBits,
                       .outputBits = hardware.activationBits};
    const ArrayDesign design{.shape = {holdsWeights ? hardware.arrayRows : gemm.m, hardware.arrayColumns},
                             .ofmapBytes = job.outputWords * job.outputBits,
                             .channel = channel,
                             .overlapsLoading = holdsWeights};
    return costJob(job, design, holdsWeights ? Dataflow::WeightStationary : Dataflow::OutputStationary,
                   {.input = true, .output = true});
}

/// An array's vector unit has a lane for each column, and works while the array stands. Attention goes there too, since
/// no two requests share its operands.
std::int64_t vectorCycles(const Hardware& hardware, const Part& part)
{
    return ceilDiv(checkedMultiply(hardware.lanes, part.operations + part.attended), hardware.arrayColumns);
}

double bytesOf(std::int64_t values, int bits)
{
    return static_cast<double>(values) * bits / 8;
}

/// What a lane's input buffers cannot hold comes from the intermediate memory at each use.
void addOnGateUnits(LayerWork& work, const Hardware& hardware, const Product& product)
{
    const auto units =
        static_cast<double>(std::min(product.gates > 0 ? product.gates : product.rows, hardware.gateUnits));
    const double vector = bytesOf(product.length, hardware.activationBits);
    const double operands = static_cast<double>(product.allRows()) * vector;
    const double near = std::min(vector, hardware.inputBufferKib * bytesPerKib);
    work.bufferShare = std::max(work.bufferShare, units / static_cast<double>(hardware.gateUnits));
    work.operands += operands;
    work.nearReads += operands * (near / vector);
    work.nearFills += units * near;
    work.bufferReads += near + operands * (1 - near / vector); // one read fills the lane's buffer in every unit
}

void addOnArray(LayerWork& work, const Hardware& hardware, const Product& product)
{
    const systolic::ArrayCost cost = arrayCost(hardware, product, 1, {});
    const double operands = bytesOf(cost.sram.ifmapReads / hardware.lanes, hardware.activationBits);
    work.bufferShare = 1;
    work.cycles += static_cast<double>(cost.computeCycles);
    work.operands += operands;
    work.bufferReads += operands;
    if (hardware.datapath == Datapath::WeightStationary) {
        work.partialSums += bytesOf(cost.sram.ofmapWrites / hardware.lanes, hardware.sumBits());
    }
}

/// One run of bytes for each lane, `strideBytes` apart.
dram::Stream laneRuns(const Hardware& hardware, bool isInDram, bool isWrite, double runBytes, double strideBytes)
{
    const auto whole = [](double bytes) { return std::max<std::int64_t>(std::llround(std::ceil(bytes)), 1); };
    return {.isWrite = isWrite,
            .runBytes = whole(runBytes),
            .strideBytes = whole(strideBytes),
            .tileRows = hardware.lanes,
            .bytes = isInDram ? runBytes * hardware.lanes : 0};
}

} // namespace

void Actions::add(const Actions& other, double times)
{
    for (const auto count :
         {&Actions::heldWeights, &Actions::streamedWeights, &Actions::cycles, &Actions::stalledCycles, &Actions::macs,
          &Actions::operations, &Actions::rows, &Actions::inputs, &Actions::outputs, &Actions::operands,
          &Actions::nearReads, &Actions::nearFills, &Actions::bufferReads, &Actions::spilled, &Actions::partialSums,
          &Actions::state}) {
        this->*count += times * other.*count;
    }
}

LayerWork::LayerWork(const Hardware& hardware, const Part& part)
    : keptForStep(bytesOf(part.kept, hardware.activationBits)),
      keptForLane(bytesOf(part.attended, hardware.activationBits))
{
    const bool hasGateUnits = hardware.datapath == Datapath::DotProduct;
    std::int64_t weightCount = 0;
    for (const Product& product : part.products) {
        (hasGateUnits ? addOnGateUnits : addOnArray)(*this, hardware, product);
        weightCount += product.allRows() * product.length;
        rows += static_cast<double>(product.allRows());
        longestVector = std::max(longestVector, bytesOf(product.length, hardware.activationBits));
    }
    if (hasGateUnits) {
        const PipelineCycles pipeline = pipelineCycles(hardware, part.products);
        cycles = static_cast<double>(pipeline.step + ceilDiv(part.attended, hardware.gateUnits * hardware.dotWidth));
        stalledCycles = static_cast<double>(pipeline.stalled);
        drainCycles = pipeline.drain;
    } else {
        cycles += static_cast<double>(vectorCycles(hardware, part));
    }
    macs = static_cast<double>(weightCount + part.attended);
    operations = static_cast<double>(part.operations);
    inputs = bytesOf(part.inputs, hardware.activationBits) + keptForLane;
    outputs = bytesOf(part.outputs, hardware.activationBits);
    state = bytesOf(part.state, hardware.stateBits);
    // Operands that the activation buffer cannot hold come from DRAM at each use.
    spilled =
        bufferReads * std::max(0.0, 1 - hardware.activationBufferMib * bytesPerMib / (hardware.lanes * longestVector));
    operands += keptForLane;
    bufferReads += keptForLane;

    const double weightBytes = bytesOf(weightCount, hardware.weightBits);
    heldWeights = std::min(weightBytes, hardware.weightBufferMib * bytesPerMib * bufferShare);
    streamedWeights = weightBytes - heldWeights;
}

std::int64_t streamingCycles(const Hardware& hardware, const Part& part, double dramBytesPerCycle)
{
    const systolic::DramChannel channel(dramBytesPerCycle);
    std::int64_t cycles = vectorCycles(hardware, part);
    for (const Product& product : part.products) {
        cycles = checkedAdd(cycles, arrayCost(hardware, product, 3, channel).totalCycles() -
                                        arrayCost(hardware, product, 2, channel).totalCycles());
    }
    return cycles;
}

/// Weights lie in the order of their use, and a step's activations lane after lane. A request's state is one record,
/// of which each layer has a part.
LayerStreams::LayerStreams(const Hardware& hardware, const LayerWork& work, double requestStateBytes)
    : weights{.runBytes = 64 * bytesPerKib, .strideBytes = 64 * bytesPerKib, .bytes = work.weights()},
      inputs(laneRuns(hardware, hardware.activations == Placement::Dram, false, work.inputs, work.inputs)),
      outputs(laneRuns(hardware, hardware.activations == Placement::Dram, true, work.outputs, work.outputs)),
      restores(laneRuns(hardware, hardware.hasStateInDram(), false, work.state, requestStateBytes)),
      saves(laneRuns(hardware, hardware.hasStateInDram(), true, work.state, requestStateBytes))
{
}

} // namespace accelscope::batching
