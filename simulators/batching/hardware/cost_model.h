#pragma once

#include "core/base/checked.h"
#include "core/base/units.h"
#include "simulators/batching/hardware/network.h"

#include <algorithm>

namespace accelscope::batching {

enum class Datapath { DotProduct, OutputStationary, WeightStationary };

/// The accelerator, and the precision at which it runs. Each field is the parameter of a like name.
struct Hardware {
    std::int32_t lanes = 1;
    Datapath datapath = Datapath::DotProduct;
    std::int64_t gateUnits = 1;
    std::int64_t dotWidth = 1;
    std::int64_t arrayRows = 1;
    std::int64_t arrayColumns = 1;
    double clockMhz = 1;
    double weightBufferMib = 0;
    double dramBytesPerNs = 1;
    bool hasActivationsInDram = true;
    bool overlapsLoads = false;
    bool keepsWeights = false;

    double weightBits = 8;
    double activationBits = 8;
    double stateBits = 8;

    double macPj = 0;
    double dramPjPerByte = 0;
    double sramReadPjPerByte = 0;
    double sramWritePjPerByte = 0;
    double operandPjPerByte = 0;
    double staticW = 0;
    bool gatesIdleLanes = true;
    bool gatesPadding = false;
};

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
struct CostModel : Hardware {
    CostModel(const Hardware& hardware, const Network& network);

    std::vector<LayerTiming> layers;
    EventEnergies energies;
    std::vector<std::string> warnings;

    [[nodiscard]] LayerPhases phases(const LayerTiming& layer, std::int64_t steps, std::int64_t stateMoves) const;
    /// Sums the phases of all layers.
    [[nodiscard]] LayerPhases passPhases(std::int64_t steps, std::int64_t stateMoves) const;
    [[nodiscard]] double staticPj(double ns) const { return staticW * ns * pjPerWattNs; }
    /// The time from the start of a pass to its first step. An overlapped load delays only the end of its layer.
    [[nodiscard]] std::int64_t leadNs() const { return overlapsLoads ? 0 : layers.front().loadNs; }
};

} // namespace accelscope::batching
