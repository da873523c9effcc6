#pragma once

#include "simulators/shared/dram/playback.h"

#include <string>

// What a layer asks of DRAM, described by its operands' tiles, and how long that takes.
namespace accelscope::dram {

/// The reads or the writes of one operand. It is a matrix whose rows lie `strideBytes` apart, and a tile is `tileRows`
/// runs of `runBytes` in it. Tiles follow each other along the rows, then down, and start again at the matrix's end.
/// A contiguous operand has runs as long as its stride.
struct Stream {
    bool isWrite = false;
    std::int64_t runBytes = 1;
    std::int64_t strideBytes = 1; ///< at least runBytes
    std::int64_t tileRows = 1;
    std::int64_t matrixBytes = 0; ///< 0 if no part comes twice
    double bytes = 0;             ///< that the layer needs moved in all; a request may carry others too
};

/// The device's time for each byte that the stream needs, with rows, banks, refresh and wasted parts of requests. It
/// does not depend on `bytes`, and takes a few microseconds, so a search may keep it for each shape of tile.
/// Among reads, each batch of writes turns the bus round twice.
[[nodiscard]] double nsPerByte(const Device& device, const Stream& stream, bool isAmongReads = true);
/// The least that nsPerByte can give on this device, for lower bounds.
[[nodiscard]] double leastNsPerByte(const Device& device);
/// The sum over the streams. It estimates how long requestsOf takes to play.
[[nodiscard]] double transferNs(const Device& device, std::span<const Stream> streams);

/// The streams' requests, up to `most`. They take turns of a tile, so that all end together.
[[nodiscard]] std::vector<Request> requestsOf(const Device& device, std::span<const Stream> streams, std::size_t most);
/// Lines such as "0x1F40 READ 0", which DRAMsim3 and the `memory` simulator read.
[[nodiscard]] std::string traceText(std::span<const Request> requests);

} // namespace accelscope::dram
