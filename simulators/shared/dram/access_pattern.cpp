#include "simulators/shared/dram/access_pattern.h"

namespace accelscope::dram {
namespace {

std::int64_t startOfRun(const AccessPattern& pattern, std::int64_t run)
{
    if (pattern.scatter) {
        const auto places = static_cast<std::uint64_t>((std::int64_t{1} << 28) / pattern.runBytes);
        return pattern.runBytes * static_cast<std::int64_t>(pattern.scatter() % places);
    }
    const std::int64_t tilesAcross = pattern.strideBytes / pattern.runBytes;
    const std::int64_t tile = run / pattern.tileRows;
    const std::int64_t row = tile / tilesAcross * pattern.tileRows + run % pattern.tileRows;
    return row * pattern.strideBytes + tile % tilesAcross * pattern.runBytes;
}

} // namespace

std::vector<Request> requestsOf(const AccessPattern& pattern, std::int64_t requestBytes, std::size_t count)
{
    std::vector<Request> requests;
    requests.reserve(count);
    const std::int64_t streams = std::ssize(pattern.streamWrites);
    for (std::int64_t step = 0; requests.size() < count; ++step) {
        const std::int64_t turn = step / pattern.turnRuns;
        const std::int64_t stream = turn % streams;
        const std::int64_t start = stream * pattern.gapBytes +
                                   startOfRun(pattern, turn / streams * pattern.turnRuns + step % pattern.turnRuns);
        for (std::int64_t address = start - start % requestBytes;
             address < start + pattern.runBytes && requests.size() < count; address += requestBytes) {
            requests.push_back({.address = static_cast<std::uint64_t>(address),
                                .isWrite = pattern.streamWrites[static_cast<std::size_t>(stream)]});
        }
    }
    return requests;
}

} // namespace accelscope::dram
