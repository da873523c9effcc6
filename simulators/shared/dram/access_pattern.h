#pragma once

#include "simulators/shared/dram/playback.h"

namespace accelscope::dram {

/// How an accelerator walks through its operands. Each stream reads or writes one matrix, tile by tile along its rows.
/// A tile is `tileRows` runs of `runBytes`, which lie `strideBytes` apart. Streams take turns of `turnRuns` runs.
struct AccessPattern {
    std::vector<bool> streamWrites{false};
    std::int64_t runBytes = 0;
    std::int64_t strideBytes = 0; ///< at least runBytes
    std::int64_t tileRows = 1;
    std::int64_t turnRuns = 1;
    std::int64_t gapBytes = 0; ///< between the streams' matrices
    /// If set, it gives random bits, which place each run anywhere in the first 256 MiB of its matrix.
    std::function<std::uint64_t()> scatter;
};

/// The first `count` requests. A run needs every request that holds one of its bytes.
[[nodiscard]] std::vector<Request> requestsOf(const AccessPattern& pattern, std::int64_t requestBytes,
                                              std::size_t count);

} // namespace accelscope::dram
