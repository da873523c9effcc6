#pragma once

#include "simulators/batching/hardware/hardware.h"
#include "simulators/batching/hardware/network.h"

namespace accelscope::batching {

/// What layers compute and move. All but `macs` are bytes.
struct Actions {
    // For all lanes together, at each step:
    double heldWeights = 0; ///< which each pass loads first
    double streamedWeights = 0;

    // For each step of one lane:
    double macs = 0;
    double inputs = 0;
    double outputs = 0;
    double operands = 0;    ///< that reach the MAC units
    double nearReads = 0;   ///< the part of the operands that a lane's own input buffer gives
    double nearFills = 0;   ///< of that buffer
    double bufferReads = 0; ///< of the activation buffer
    double spilled = 0;     ///< the part of those reads that has to come from DRAM, since the buffer is too small
    double partialSums = 0; ///< that reach the accumulators

    double state = 0; ///< of one request

    void add(const Actions& other, double times);
};

/// One step of a layer is a product of the lanes' vectors with all of its weights.
struct LayerWork : Actions {
    LayerWork(const Hardware& hardware, const RecurrentLayer& layer);

    std::int64_t cycles = 0;
    double bufferShare = 1; ///< of the weight buffer, that this layer can use

    /// With any zeros that fill its tiles.
    [[nodiscard]] double weights() const { return heldWeights + streamedWeights; }
};

/// What a layer asks of DRAM in a pass of one step, in which every lane's request is restored and saved.
struct LayerStreams {
    LayerStreams(const Hardware& hardware, const LayerWork& work, double requestStateBytes);

    dram::Stream weights;
    dram::Stream inputs;
    dram::Stream outputs;
    dram::Stream restores;
    dram::Stream saves;

    [[nodiscard]] std::array<dram::Stream, 5> all() const { return {weights, inputs, outputs, restores, saves}; }
};

} // namespace accelscope::batching
