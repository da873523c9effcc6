#pragma once

#include "simulators/batching/hardware/network.h"

namespace accelscope::batching {

constexpr double pjPerWattNs = 1000;

/// The times of `count` equal layers in a row, each.
struct LayerTiming {
    std::int64_t count = 1;
    std::int64_t loadNs = 0; ///< to fill the weight buffer
    std::int64_t stepNs = 1; ///< one time-step of all lanes, with any streaming of weights
    double stateNs = 0;      ///< to save one request's state, or to restore it
};

/// One layer's part in a pass, in order of time.
struct LayerPhases {
    std::int64_t stallNs = 0; ///< for weights
    std::int64_t computeNs = 0;
    std::int64_t stateNs = 0;
};

/// The energy of each event, summed over the layers.
struct EventEnergies {
    double loadPj = 0;        ///< a pass: DRAM reads and buffer writes
    double stepSramPj = 0;    ///< a step: weights read from the buffer
    double stepDramPj = 0;    ///< a step: weights that are streamed
    double laneComputePj = 0; ///< a powered lane's step
    double laneOperandPj = 0;
    double laneDramPj = 0;
    double statePj = 0; ///< one save or restore
};

/// What a network costs on an accelerator. docs/simulators/batching.md gives the equations.
struct CostModel {
    std::int32_t lanes = 1;
    std::vector<LayerTiming> layers;
    bool overlapsLoads = false;
    EventEnergies energies;
    double staticW = 0;
    bool gatesIdleLanes = true;
    bool gatesPadding = false;
    std::vector<std::string> warnings;

    [[nodiscard]] LayerPhases phases(const LayerTiming& layer, std::int64_t steps, std::int64_t stateMoves) const;
    /// Of a whole pass through the network.
    [[nodiscard]] LayerPhases passPhases(std::int64_t steps, std::int64_t stateMoves) const;
    [[nodiscard]] double staticPj(double ns) const { return staticW * ns * pjPerWattNs; }
    /// From the start of a pass to its first step. An overlapped load delays only the end of its layer.
    [[nodiscard]] std::int64_t leadNs() const { return overlapsLoads ? 0 : layers.front().loadNs; }
};

[[nodiscard]] CostModel makeCostModel(const RunSpec& spec, const Network& network);

} // namespace accelscope::batching
