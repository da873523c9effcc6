#include "simulators/shared/dram/streams.h"

#include "core/base/collections.h"
#include "simulators/shared/dram/address_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace accelscope::dram {
namespace {

/// Gives a stream's requests one by one. A run needs every request that holds one of its bytes, but for one that the
/// run before it has just asked for.
class StreamWalk {
public:
    StreamWalk(const Stream& stream, std::int64_t requestBytes)
        : m_stream(stream), m_requestBytes(requestBytes), m_end(std::min(stream.runBytes, stream.strideBytes))
    {
    }

    std::int64_t next()
    {
        const std::int64_t request = m_next & -m_requestBytes;
        while ((m_next & -m_requestBytes) == request && m_bytes < mostBytes) {
            const std::int64_t stop = std::min(request + m_requestBytes, m_end);
            m_bytes += stop - m_next;
            m_next = stop;
            if (stop == m_end && !startRun()) {
                break;
            }
        }
        return request;
    }

    /// That the requests so far were needed for.
    [[nodiscard]] double bytes() const { return static_cast<double>(m_bytes); }
    [[nodiscard]] bool isBetweenTiles() const { return m_row == 0 && m_next == m_top + m_left; }

private:
    static constexpr std::int64_t mostBytes = std::int64_t{1} << 62;

    /// Says whether the run is of the same tile.
    bool startRun()
    {
        const bool isAtBottom =
            m_stream.matrixBytes > 0 && m_top + (m_row + 1) * m_stream.strideBytes >= m_stream.matrixBytes;
        if (++m_row == m_stream.tileRows || isAtBottom) {
            m_left += m_stream.runBytes;
            if (m_left >= m_stream.strideBytes) {
                m_left = 0;
                m_top = isAtBottom ? 0 : m_top + m_row * m_stream.strideBytes;
            }
            m_row = 0;
        }
        m_next = m_top + m_row * m_stream.strideBytes + m_left;
        m_end = m_next + std::min(m_stream.runBytes, m_stream.strideBytes - m_left);
        return m_row > 0;
    }

    Stream m_stream;
    std::int64_t m_requestBytes;
    std::int64_t m_top = 0;  ///< the address of the tile's first row
    std::int64_t m_left = 0; ///< of the tile, within its rows
    std::int64_t m_row = 0;
    std::int64_t m_next = 0;
    std::int64_t m_end; ///< of the run
    std::int64_t m_bytes = 0;
};

/// A channel as a set of servers. Its bus, its bank groups, its banks and its activations each work off their own
/// backlog, and a request is done when the last of them is. That stands for the reordering of the real controller.
class ChannelBacklog {
public:
    ChannelBacklog() { m_openRow.fill(noRow); }

    /// When the queues have room for another request.
    [[nodiscard]] Cycle roomAt() const { return m_done[m_served % m_done.size()]; }
    [[nodiscard]] Cycle end() const { return m_end; }

    void serve(const Device& device, const Access& access, Cycle entered)
    {
        const Timings& t = device.timings;
        const bool isWrite = access.command == Write;
        const std::size_t bank = access.bank;
        Cycle ready = entered;
        if (m_openRow[bank] != access.row) {
            m_openRow[bank] = access.row;
            const Cycle closed = m_bankDone[bank] + (isWrite ? t.cwl + t.burst + t.wr : t.rtp);
            m_activations = std::max(m_activations, entered) + std::max({t.rrdShort, t.faw / 4, t.aw32 / 32});
            m_opened[bank] = std::max(std::max({entered, closed, m_opened[bank] + t.ras}) + t.rp, m_activations);
            ready = m_opened[bank] + (isWrite ? t.rcdWrite : t.rcdRead);
        }
        const int sameGroup = std::max(t.burst, t.ccdLong);
        Cycle& group = m_groups[bank / static_cast<std::size_t>(device.banks)];
        group = std::max(group, entered) + sameGroup;
        m_bus = std::max(m_bus, entered) + std::max(t.burst, t.ccdShort);
        m_bankDone[bank] = std::max(ready, m_bankDone[bank] + sameGroup);
        m_end = std::max({m_end, m_bankDone[bank], group, m_bus});
        m_done[m_served++ % m_done.size()] = m_end;
    }

private:
    std::array<Cycle, WaitingQueue::capacity + BankQueue::capacity> m_done{}; ///< of the requests in the queues
    std::size_t m_served = 0;
    std::array<std::int32_t, maxBanks> m_openRow{};
    std::array<Cycle, maxBanks> m_opened{};
    std::array<Cycle, maxBanks> m_bankDone{};
    std::array<Cycle, maxGroups> m_groups{};
    Cycle m_activations = 0;
    Cycle m_bus = 0;
    Cycle m_end = 0;
};

} // namespace

double nsPerByte(const Device& device, const Stream& stream, bool isAmongReads)
{
    const AddressMap map(device);
    StreamWalk walk(stream, device.requestBytes);
    std::vector<ChannelBacklog> channels(static_cast<std::size_t>(device.channels));
    Cycle entered = 0;
    const auto serve = [&](std::int64_t requests) {
        for (std::int64_t count = 0; count < requests; ++count) {
            const Located place =
                map.locate({.address = static_cast<std::uint64_t>(walk.next()), .isWrite = stream.isWrite});
            entered = std::max(entered, channels[place.channel].roomAt());
            channels[place.channel].serve(device, place.access, entered);
        }
        return static_cast<double>(std::ranges::max(mapped<Cycle>(channels, &ChannelBacklog::end)));
    };
    // The first requests only fill the queues. The sample is a whole number of rows in every channel.
    const std::int64_t sample = std::max<std::int64_t>(128 * device.channels, 256);
    const double filled = serve(sample / 2);
    const double bytesBefore = walk.bytes();
    double cycles = serve(sample) - filled;

    const Timings& t = device.timings;
    if (stream.isWrite && isAmongReads) {
        constexpr double writesInBatch = 32;
        cycles += static_cast<double>(sample) / static_cast<double>(device.channels) / writesInBatch *
                  (t.cl + t.burst + t.rtrs + t.wtrShort);
    }
    const double awake = 1 - static_cast<double>(t.rfc) / t.refi;
    return std::max(cycles * device.cycleNs / awake / (walk.bytes() - bytesBefore), leastNsPerByte(device));
}

double leastNsPerByte(const Device& device)
{
    return 1 / device.peakGbPerSecond();
}

double transferNs(const Device& device, std::span<const Stream> streams)
{
    const bool hasReads = std::ranges::any_of(streams, [](const Stream& one) { return !one.isWrite && one.bytes > 0; });
    return sumOf<double>(streams, [&](const Stream& stream) {
        return stream.bytes > 0 ? stream.bytes * nsPerByte(device, stream, hasReads) : 0;
    });
}

std::vector<Request> requestsOf(const Device& device, std::span<const Stream> streams, std::size_t most)
{
    auto walks = mapped<StreamWalk>(streams, [&](const Stream& one) { return StreamWalk(one, device.requestBytes); });
    const auto progress = [&](std::size_t index) {
        return streams[index].bytes > 0 ? walks[index].bytes() / streams[index].bytes : 1;
    };
    // The operands lie far apart, and start in different banks.
    const std::int64_t spacing =
        device.capacityBytes() / std::max<std::int64_t>(std::ssize(streams), 1) / (1 << 20) * (1 << 20) +
        5 * device.rowBytes * device.channels;
    std::vector<Request> requests;
    while (requests.size() < most && !streams.empty()) {
        std::size_t behind = 0;
        for (std::size_t index = 1; index < streams.size(); ++index) {
            behind = progress(index) < progress(behind) ? index : behind;
        }
        if (progress(behind) >= 1) {
            break;
        }
        do {
            const std::int64_t address = static_cast<std::int64_t>(behind) * spacing + walks[behind].next();
            requests.push_back({.address = static_cast<std::uint64_t>(address), .isWrite = streams[behind].isWrite});
        } while (!walks[behind].isBetweenTiles() && progress(behind) < 1 && requests.size() < most);
    }
    return requests;
}

std::string traceText(std::span<const Request> requests)
{
    std::string text;
    for (const Request& request : requests) {
        // Clang 18 and later cannot link format_to with the fmt 9 that GCC built.
        text += fmt::format("0x{:X} {} {}\n", request.address, request.isWrite ? "WRITE" : "READ", request.earliest);
    }
    return text;
}

} // namespace accelscope::dram
