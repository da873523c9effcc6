#pragma once

#include "core/base/checked.h"
#include "core/base/units.h"
#include "simulators/batching/hardware/machine.h"

#include <algorithm>
#include <memory>

namespace accelscope::batching {

/// A pass has `count` turns of this part of the network: a layer, a direction or half of one, or the whole decoder.
struct LayerTiming {
    LayerWork work;
    std::int64_t count = 0;
    std::int64_t loadNs = 0;    ///< to fill the weight buffer
    std::int64_t computeNs = 1; ///< for one time-step of all lanes
    std::int64_t streamNs = 0;  ///< for the weights that do not fit, at each step
    std::int64_t tiledNs = 0;   ///< for a step of an array that fetches each tile during the one before
    std::int64_t drainNs = 0;   ///< after the last step
    double stateNs = 0;         ///< to save one request's state, or to restore it
    double byteNs = 0;          ///< for activations that go through DRAM

    [[nodiscard]] std::int64_t stepNs() const { return std::max({computeNs, streamNs, tiledNs}); }
    [[nodiscard]] bool waitsForWeights() const { return streamNs > computeNs; }
};

/// One layer's part in a pass, in order of time.
struct LayerPhases {
    std::int64_t stallNs = 0; ///< for weights
    std::int64_t computeNs = 0;
    std::int64_t stateNs = 0; ///< with any time for activations that the steps do not hide
    double spilledBytes = 0;  ///< of activations, to and from DRAM

    [[nodiscard]] std::int64_t totalNs() const { return checkedAdd(stallNs, checkedAdd(computeNs, stateNs)); }
    void add(const LayerPhases& other, std::int64_t times = 1)
    {
        stallNs = checkedAdd(stallNs, checkedMultiply(times, other.stallNs));
        computeNs = checkedAdd(computeNs, checkedMultiply(times, other.computeNs));
        stateNs = checkedAdd(stateNs, checkedMultiply(times, other.stateNs));
        spilledBytes += static_cast<double>(times) * other.spilledBytes;
    }
};

/// What a network's stack costs on an accelerator. docs/simulators/batching.md gives the equations.
struct CostModel : Hardware {
    /// A decoder attends to inputs of `meanLength`.
    CostModel(const Hardware& hardware, const Network& network, double meanLength = 1);

    std::vector<LayerTiming> layers; ///< a pass starts with the first
    std::vector<Turn> turns;         ///< of those layers, in a pass
    Actions actions;                 ///< summed over the turns
    DramPace pace;
    bool isTwoWay = false;
    bool loadsWeights = true; ///< at each pass
    Machine machine;
    ByComponent pjPerEvent;
    std::vector<dram::Stream> tracedStreams; ///< of the layer whose addresses are exported, if DRAM is a device
    std::vector<std::string> warnings;
    std::shared_ptr<const CostModel> decoder; ///< what the network's decoder costs, if it has one

    /// `laneSteps` counts the steps of all lanes that are powered, whose activations may have to go through DRAM.
    [[nodiscard]] LayerPhases phases(const LayerTiming& layer, std::int64_t steps, std::int64_t stateMoves,
                                     std::int64_t laneSteps = 0) const;
    /// Sums the phases of all layers.
    [[nodiscard]] LayerPhases passPhases(std::int64_t steps, std::int64_t stateMoves, std::int64_t laneSteps = 0) const;
    /// Counts the lane-steps that use energy, of a pass or of a whole run.
    [[nodiscard]] std::int64_t poweredSteps(std::int64_t steps, std::int64_t useful, std::int64_t padding) const
    {
        return useful + (gatesPadding ? 0 : padding) + (gatesIdleLanes ? 0 : steps * lanes - useful - padding);
    }
    [[nodiscard]] double staticPj(double ns) const { return pjPerEvent[Component::Static] * ns; }
    /// The time from the start of a pass to its first step. An overlapped load delays only the end of its layer.
    [[nodiscard]] std::int64_t leadNs() const { return overlapsLoads ? 0 : layers.front().loadNs; }

private:
    CostModel(const Hardware& hardware, const Parts& parts);
};

} // namespace accelscope::batching
