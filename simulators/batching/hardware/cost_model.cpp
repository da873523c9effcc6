#include "simulators/batching/hardware/cost_model.h"

#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "simulators/shared/requests/nanoseconds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::batching {
namespace {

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

/// Gives the size of weight buffer that would hold all the layers at once.
double wholeMib(const CostModel& model)
{
    return sumOf<double>(model.layers, [](const LayerTiming& layer) {
        return static_cast<double>(layer.count) * layer.work.weights() / layer.work.bufferShare / bytesPerMib;
    });
}

void spareLoads(CostModel& model)
{
    model.loadsWeights = false;
    for (LayerTiming& layer : model.layers) {
        layer.loadNs = 0;
    }
}

void warnOfSmallBuffers(CostModel& model)
{
    double mostStreamed = 0;
    double longestVector = 0;
    for (const LayerTiming& layer : model.layers) {
        mostStreamed = std::max(mostStreamed, layer.work.streamedWeights);
        longestVector = std::max(longestVector, layer.work.longestVector);
    }
    if (mostStreamed > 0 && model.weightBufferMib > 0) {
        model.warnings.push_back(
            fmt::format("{} does not fit the weight buffer, so {} MiB of it is streamed from DRAM at every step",
                        model.turns.front().name == "Decoder" ? "the decoder" : "a layer",
                        readableNumber(mostStreamed / bytesPerMib)));
    }
    if (model.datapath == Datapath::DotProduct && longestVector > model.inputBufferKib * bytesPerKib) {
        model.warnings.push_back(fmt::format("a step's operands take {}, more than input_buffer_kib, so the rest is "
                                             "read from the intermediate memory at every use",
                                             readableQuantity(longestVector, "B", 3)));
    }
    if (model.actions.spilled > 0) {
        model.warnings.push_back(fmt::format("the lanes' operands take {}, more than activation_buffer_mib, so the "
                                             "rest is read from DRAM at every use. That counts in energy, not in time",
                                             readableQuantity(model.lanes * longestVector, "B", 3)));
    }
}

void addWarnings(std::vector<std::string>& warnings, const std::vector<std::string>& more)
{
    for (const std::string& warning : more) {
        if (!contains(warnings, warning)) {
            warnings.push_back(warning);
        }
    }
}

/// Of all that a layer keeps, the share that does not fit is written to DRAM once, and read back once for each use.
double spilledBytesOf(const Hardware& hardware, const LayerWork& work, std::int64_t steps, std::int64_t laneSteps)
{
    if (laneSteps == 0 || hardware.activations == Placement::OnChip) {
        return 0;
    }
    const auto count = static_cast<double>(laneSteps);
    const double kept = count * (work.keptForStep + work.keptForLane / static_cast<double>(steps));
    const double room = hardware.activationBufferMib * bytesPerMib;
    if (hardware.activations == Placement::Spilling && kept <= room) {
        return 0;
    }
    const double share = hardware.activations == Placement::Dram ? 1 : 1 - room / kept;
    return std::floor(share * count * (work.inputs + work.outputs));
}

} // namespace

LayerPhases CostModel::phases(const LayerTiming& layer, std::int64_t steps, std::int64_t stateMoves,
                              std::int64_t laneSteps) const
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
    LayerPhases all{.stallNs = stallNs,
                    .computeNs = checkedAdd(stepsNs, steps > 0 ? layer.drainNs : 0),
                    .stateNs = roundedNs(static_cast<double>(stateMoves) * layer.stateNs),
                    .spilledBytes = spilledBytesOf(*this, layer.work, steps, laneSteps)};
    if (all.spilledBytes > 0) {
        // Activations move behind the steps, while the weights leave the channel free.
        const std::int64_t freeNs = all.computeNs - steps * layer.streamNs + (stallNs - layer.loadNs);
        all.stateNs += std::max<std::int64_t>(0, roundedNs(all.spilledBytes * layer.byteNs) - freeNs);
    }
    return all;
}

LayerPhases CostModel::passPhases(std::int64_t steps, std::int64_t stateMoves, std::int64_t laneSteps) const
{
    LayerPhases sum;
    for (const LayerTiming& layer : layers) {
        sum.add(phases(layer, steps, stateMoves, laneSteps), layer.count);
    }
    return sum;
}

CostModel::CostModel(const Hardware& hardware, const Parts& parts) : Hardware(hardware), turns(parts.turns)
{
    for (const Part& part : parts.distinct) {
        layers.push_back({.work = LayerWork(hardware, part)});
    }
    for (const Turn& turn : turns) {
        ++layers[turn.part].count;
        actions.add(layers[turn.part].work, 1);
    }
    const double cycleNs = nsPerUs / clockMhz;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        LayerTiming& layer = layers[index];
        const LayerWork& work = layer.work;
        const DramPace own = paceOf(*this, work);
        layer.loadNs = roundedNs(work.heldWeights * own.weightNs);
        layer.computeNs = roundedNs(std::max(work.cycles * cycleNs, 1.0));
        layer.streamNs = roundedNs(work.streamedWeights * own.weightNs);
        if (datapath != Datapath::DotProduct && weightBufferMib == 0) {
            const std::int64_t cycles = streamingCycles(hardware, parts.distinct[index], cycleNs / own.weightNs);
            layer.tiledNs = roundedNs(static_cast<double>(cycles) * cycleNs);
        }
        layer.drainNs = roundedNs(static_cast<double>(work.drainCycles) * cycleNs);
        layer.stateNs = hasStateInDram() ? work.state * own.stateNs : 0;
        layer.byteNs = pace.weightNs = own.weightNs;
        pace.stateNs +=
            work.state > 0 ? static_cast<double>(layer.count) * work.state / actions.state * own.stateNs : 0;
    }
    machine = machineOf(hardware, actions, pace);
    pjPerEvent = machine.pjPerEvent();
    warnOfSmallBuffers(*this);
    addWarnings(warnings, machine.warnings);
}

CostModel::CostModel(const Hardware& hardware, const Network& network, double meanLength)
    : CostModel(hardware, stackParts(network, hardware.hasWeightLocality))
{
    warnings.insert(warnings.begin(), network.warnings.begin(), network.warnings.end());
    isTwoWay = std::ranges::any_of(network.layers, [](const RecurrentLayer& layer) { return layer.directions > 1; });
    std::shared_ptr<CostModel> decoding;
    if (network.decoder) {
        decoding = std::make_shared<CostModel>(
            CostModel(hardware, decoderParts(*network.decoder, turns.back().layer + 1, meanLength)));
        addWarnings(warnings, decoding->warnings);
        decoder = decoding;
    }
    const double neededMib = wholeMib(*this) + (decoding ? wholeMib(*decoding) : 0);
    if (keepsWeights && neededMib > weightBufferMib) {
        warnings.push_back(fmt::format("keep_weights has no effect: it needs weight_buffer_mib of at least {}",
                                       readableNumber(neededMib)));
    } else if (keepsWeights) {
        spareLoads(*this);
        if (decoding) {
            spareLoads(*decoding);
        }
    }

    checkTracedLayer(memory, network.layers.size());
    for (const Turn& turn : turns) {
        if (memory.device && static_cast<std::size_t>(turn.layer) == memory.tracedLayer + 1) {
            const auto streams = LayerStreams(hardware, layers[turn.part].work, actions.state).all();
            tracedStreams.insert(tracedStreams.end(), streams.begin(), streams.end());
        }
    }
}

} // namespace accelscope::batching
