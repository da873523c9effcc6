#pragma once

#include <cstdint>
#include <vector>

namespace accelscope::ipu {

enum class Schedule { Sharded, Grouped, Interleaved };

/// Where the optimiser's state lives.
enum class Placement {
    Replicated, ///< whole, in every replica
    Divided,    ///< each replica keeps and updates its share
    Streamed,   ///< divided, and in streaming memory between updates
};

/// How a network runs on the IPUs, but for its split. A step is `accumulation` micro-batches through each replica and,
/// in training, one update of the weights.
struct Design {
    bool isTraining = true;
    Schedule schedule = Schedule::Grouped;
    bool recomputes = true;
    std::int64_t ipus = 1;
    std::int64_t stages = 1; ///< IPUs a replica; it divides `ipus`
    std::int64_t microBatch = 1;
    std::int64_t accumulation = 1;
    double packing = 1;
    std::int64_t optimizerBytes = 8; ///< of state for each parameter
    Placement placement = Placement::Divided;
    std::int64_t hosts = 1;
    double hostSamplesPerS = 0; ///< what one host can prepare; 0 for no limit

    [[nodiscard]] std::int64_t replicas() const { return ipus / stages; }
    [[nodiscard]] double samplesPerStep() const
    {
        return static_cast<double>(microBatch * accumulation * replicas()) * packing;
    }
};

/// The first block of each stage, and then the number of blocks.
using Split = std::vector<std::size_t>;

} // namespace accelscope::ipu
