#include "simulators/batching/hardware/cost_model.h"

#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "simulators/shared/requests/nanoseconds.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::batching {
namespace {

/// Equal layers in a row.
struct LayerRun {
    LayerWork work;
    std::int64_t count = 1;
};

std::vector<LayerRun> layerRuns(const Hardware& hardware, const Network& network)
{
    std::vector<LayerRun> runs;
    for (auto first = network.layers.begin(); first != network.layers.end();) {
        const auto last = std::find_if(first, network.layers.end(), [&](const auto& layer) { return layer != *first; });
        runs.push_back({LayerWork(hardware, *first), last - first});
        first = last;
    }
    return runs;
}

/// Of one layer: the time for a byte of weights, and the mean of saving and restoring a byte of state.
DramPace paceOf(const CostModel& model, const LayerWork& work)
{
    if (!model.memory.device) {
        return {1 / model.dramBytesPerNs, 1 / model.dramBytesPerNs};
    }
    const dram::Device& device = *model.memory.device;
    const LayerStreams streams(model, work, model.actions.state);
    return {dram::nsPerByte(device, streams.weights),
            (dram::nsPerByte(device, streams.restores) + dram::nsPerByte(device, streams.saves)) / 2};
}

/// With `keep_weights`, a network that fits the buffer whole is never loaded again.
void keepWeights(CostModel& model, const std::vector<LayerRun>& runs)
{
    double neededMib = 0;
    for (const auto& [work, count] : runs) {
        neededMib += static_cast<double>(count) * work.weights() / work.bufferShare / bytesPerMib;
    }
    model.loadsWeights = neededMib > model.weightBufferMib;
    if (model.loadsWeights) {
        model.warnings.push_back(fmt::format("keep_weights has no effect: it needs weight_buffer_mib of at least {}",
                                             readableNumber(neededMib)));
    }
}

void warnOfSmallBuffers(CostModel& model, const std::vector<LayerRun>& runs)
{
    double mostStreamed = 0;
    for (const LayerRun& run : runs) {
        mostStreamed = std::max(mostStreamed, run.work.streamedWeights);
    }
    if (mostStreamed > 0 && model.weightBufferMib > 0) {
        model.warnings.push_back(fmt::format("a layer does not fit the weight buffer, so {} MiB of it is streamed from "
                                             "DRAM at every step",
                                             readableNumber(mostStreamed / bytesPerMib)));
    }
    if (model.datapath == Datapath::DotProduct && model.laneStepBytes > model.inputBufferKib * bytesPerKib) {
        model.warnings.push_back(fmt::format("a step's operands take {}, more than input_buffer_kib, so the rest is "
                                             "read from the activation buffer at every use",
                                             readableQuantity(model.laneStepBytes, "B", 3)));
    }
    if (model.actions.spilled > 0) {
        model.warnings.push_back(fmt::format("the lanes' operands take {}, more than activation_buffer_mib, so the "
                                             "rest is read from DRAM at every use. That counts in energy, not in time",
                                             readableQuantity(model.lanes * model.laneStepBytes, "B", 3)));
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
    const std::vector<LayerRun> runs = layerRuns(hardware, network);
    for (const auto& [work, count] : runs) {
        actions.add(work, static_cast<double>(count));
        laneStepBytes = std::max(laneStepBytes, work.inputs + work.outputs);
    }
    warnOfSmallBuffers(*this, runs);
    if (keepsWeights) {
        keepWeights(*this, runs);
    }

    DramPace meanPace;
    for (const auto& [work, count] : runs) {
        const DramPace pace = paceOf(*this, work);
        const double computeNs = static_cast<double>(work.cycles) * nsPerUs / clockMhz;
        layers.push_back({.count = count,
                          .loadNs = loadsWeights ? roundedNs(work.heldWeights * pace.weightNs) : 0,
                          .computeNs = roundedNs(std::max(computeNs, 1.0)),
                          .streamNs = roundedNs(work.streamedWeights * pace.weightNs),
                          .stateNs = hasActivationsInDram ? work.state * pace.stateNs : 0});
        meanPace.weightNs = pace.weightNs;
        meanPace.stateNs += work.state > 0 ? static_cast<double>(count) * work.state / actions.state * pace.stateNs : 0;
    }
    machine = machineOf(hardware, actions, meanPace);
    pjPerEvent = machine.pjPerEvent();
    warnings.insert(warnings.end(), machine.warnings.begin(), machine.warnings.end());

    checkTracedLayer(memory, network.layers.size());
    if (memory.device) {
        const auto streams =
            LayerStreams(hardware, {hardware, network.layers[memory.tracedLayer]}, actions.state).all();
        tracedStreams.assign(streams.begin(), streams.end());
    }
}

} // namespace accelscope::batching
