#pragma once

#include "core/workload/workload.h"
#include "simulators/ipu/model/layer_cost.h"

namespace accelscope::ipu {

/// Deeper networks have several compute layers to a block.
constexpr std::size_t maxBlocks = 512;

/// The layers between two places where a pipeline may be cut. Sizes are of one micro-batch.
struct Block {
    std::string firstLayer; ///< these three speak of compute layers
    std::string lastLayer;
    std::int64_t layers = 1;
    PhaseCycles forward;
    PhaseCycles backward;
    std::int64_t parameters = 0;
    std::int64_t weightBytes = 0;
    std::int64_t inputBytes = 0;   ///< all that crosses a cut before it, skip connections included
    std::int64_t savedBytes = 0;   ///< activations that its backward pass reads
    std::int64_t workingBytes = 0; ///< the most that is alive at once in one pass
    std::int64_t cacheBytes = 0;   ///< keys and values, in inference
    bool isCheckpoint = false;     ///< recomputation keeps its input, and starts again from there
};

/// A network as a chain of blocks, costed for one micro-batch on one kind of chip.
struct NetworkProfile {
    std::string name;
    std::vector<Block> blocks;
    std::int64_t layers = 0; ///< compute layers
    std::int64_t macs = 0;
    std::int64_t parameters = 0;
    std::int64_t weightBytes = 0;
    std::int64_t hostBytes = 0; ///< the network's inputs
    bool hasSequences = false;  ///< it has attention or recurrence
    bool hasWideValues = false; ///< some are of more than 16 bits
    std::vector<std::string> warnings;
    std::shared_ptr<const Workload> workload; ///< that connects the layers; may be null
};

/// Layers keep their order. Between two compute layers, the cut lies where the fewest bytes cross. Throws InputError
/// for sizes past a pebibyte.
[[nodiscard]] NetworkProfile profileNetwork(const Workload& workload, const TileArray& array);

} // namespace accelscope::ipu
