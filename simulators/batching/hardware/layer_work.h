#pragma once

#include "simulators/batching/hardware/hardware.h"
#include "simulators/batching/network/parts.h"

namespace accelscope::batching {

/// What layers compute and move. What is not cycles, MACs, operations or rows is bytes.
struct Actions {
    // For all lanes together, at each step:
    double heldWeights = 0; ///< which each pass loads first
    double streamedWeights = 0;
    double cycles = 0;
    double stalledCycles = 0; ///< in which E-PUR's dot-product units wait for its multifunctional units

    // For each step of one lane:
    double macs = 0;
    double operations = 0;
    double rows = 0;
    double inputs = 0;
    double outputs = 0;
    double operands = 0;    ///< that reach the MAC units
    double nearReads = 0;   ///< the part of the operands that a lane's own input buffer gives
    double nearFills = 0;   ///< of that buffer
    double bufferReads = 0; ///< of the activation buffer
    double spilled = 0;     ///< the part of those reads that has to come from DRAM, since the buffer is too small
    double partialSums = 0; ///< that reach the accumulators

    double state = 0; ///< of one request

    /// With any that are streamed.
    [[nodiscard]] double weights() const { return heldWeights + streamedWeights; }
    void add(const Actions& other, double times);
};

/// One step of a part of the network, on the hardware.
struct LayerWork : Actions {
    LayerWork(const Hardware& hardware, const Part& part);

    std::int64_t drainCycles = 0; ///< after the last step
    double bufferShare = 0;       ///< of the weight buffer, that this part can use
    double longestVector = 0;     ///< in bytes
    double keptForStep = 0;       ///< bytes that wait in memory for each step of each lane
    double keptForLane = 0;       ///< and for each lane, however many steps it runs
};

/// Gives the cycles of a step on an array that takes every tile of weights from DRAM, as `systolic` counts them.
[[nodiscard]] std::int64_t streamingCycles(const Hardware& hardware, const Part& part, double dramBytesPerCycle);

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
