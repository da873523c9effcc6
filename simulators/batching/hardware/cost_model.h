#pragma once

#include "core/base/checked.h"
#include "core/base/units.h"
#include "simulators/batching/hardware/machine.h"

#include <algorithm>

namespace accelscope::batching {

/// Each of `count` equal layers in a row takes these times.
struct LayerTiming {
    std::int64_t count = 1;
    std::int64_t loadNs = 0;    ///< to fill the weight buffer
    std::int64_t computeNs = 1; ///< for one time-step of all lanes
    std::int64_t streamNs = 0;  ///< for the weights that do not fit, at each step
    double stateNs = 0;         ///< to save one request's state, or to restore it

    [[nodiscard]] std::int64_t stepNs() const { return std::max(computeNs, streamNs); }
};

/// One layer's part in a pass, in order of time.
struct LayerPhases {
    std::int64_t stallNs = 0; ///< for weights
    std::int64_t computeNs = 0;
    std::int64_t stateNs = 0;

    [[nodiscard]] std::int64_t totalNs() const { return checkedAdd(stallNs, checkedAdd(computeNs, stateNs)); }
    void add(const LayerPhases& other, std::int64_t times = 1)
    {
        stallNs = checkedAdd(stallNs, checkedMultiply(times, other.stallNs));
        computeNs = checkedAdd(computeNs, checkedMultiply(times, other.computeNs));
        stateNs = checkedAdd(stateNs, checkedMultiply(times, other.stateNs));
    }
};

/// What a network costs on an accelerator. docs/simulators/batching.md gives the equations.
struct CostModel : Hardware {
    CostModel(const Hardware& hardware, const Network& network);

    std::vector<LayerTiming> layers;
    Actions actions;          ///< summed over the layers
    double laneStepBytes = 0; ///< the most inputs and outputs of one step of a lane, in any layer
    bool loadsWeights = true; ///< at each pass
    Machine machine;
    ByComponent pjPerEvent;
    std::vector<dram::Stream> tracedStreams; ///< of the layer whose addresses are exported, if DRAM is a device
    std::vector<std::string> warnings;

    [[nodiscard]] LayerPhases phases(const LayerTiming& layer, std::int64_t steps, std::int64_t stateMoves) const;
    /// Sums the phases of all layers.
    [[nodiscard]] LayerPhases passPhases(std::int64_t steps, std::int64_t stateMoves) const;
    [[nodiscard]] double staticPj(double ns) const { return pjPerEvent[Component::Static] * ns; }
    /// The time from the start of a pass to its first step. An overlapped load delays only the end of its layer.
    [[nodiscard]] std::int64_t leadNs() const { return overlapsLoads ? 0 : layers.front().loadNs; }
};

} // namespace accelscope::batching
