#pragma once

#include <array>
#include <cstdint>

namespace accelscope::systolic {

/// The one DRAM channel that all operands share.
class DramChannel {
public:
    /// The default channel is unlimited.
    DramChannel() = default;
    /// The rate is rounded down to a millionth of a byte.
    explicit DramChannel(double bytesPerCycle);

    /// The time is rounded up, and is 0 if the channel is unlimited.
    [[nodiscard]] std::int64_t cyclesFor(std::int64_t bits) const;

private:
    std::int64_t m_microBitsPerCycle = 0;
};

/// Counts are in words, but for `bits`.
struct DramTraffic {
    std::int64_t ifmapReads = 0;
    std::int64_t filterReads = 0;
    std::int64_t ofmapWrites = 0; ///< results, and partial sums that do not fit
    std::int64_t ofmapReads = 0;  ///< those partial sums, read back
    std::int64_t bits = 0;        ///< all four together

    void add(const DramTraffic& other, std::int64_t times = 1);
};

struct Tile {
    std::int64_t cycles = 0;
    std::int64_t fetchBits = 0; ///< moved before the tile starts; the rest of its traffic moves after it ends
    DramTraffic traffic;
};

/// Tiles that run one after another under double buffering. While a tile computes, the channel writes back what the
/// tile before it made and fetches what the tile after it needs, and the array stalls until both are done.
///
/// So a tile's stall depends on its two neighbours only, and a sequence of any length is summed up by its totals and
/// by the two tiles at each end. Joining and repeating take constant time.
class TileSequence {
public:
    explicit TileSequence(DramChannel channel) : m_channel(channel) {}
    TileSequence(DramChannel channel, const Tile& tile);

    void append(const TileSequence& next, std::int64_t times = 1);
    /// Makes the last tile take longer, as when the array must drain after it.
    void extendLastTile(std::int64_t cycles);

    [[nodiscard]] std::int64_t computeCycles() const { return m_cycles; }
    /// The stalls include the wait for the first tile's operands, and for the last tile's write-back.
    [[nodiscard]] std::int64_t stallCycles() const;
    [[nodiscard]] const DramTraffic& traffic() const { return m_traffic; }

private:
    /// The two tiles at one end, from that end inwards.
    struct End {
        std::int64_t cycles = 0;            ///< of the outer tile
        std::array<std::int64_t, 2> bits{}; ///< fetched at the head, written back at the tail; 0 if there is no tile
    };

    void appendOnce(const TileSequence& next);
    [[nodiscard]] std::int64_t stallOf(std::int64_t cycles, std::int64_t writeBits, std::int64_t fetchBits) const;

    DramChannel m_channel;
    int m_length = 0; ///< 0, 1, or 2 for any more
    End m_head;
    End m_tail;
    std::int64_t m_cycles = 0;
    std::int64_t m_innerStalls = 0; ///< of the tiles that have both neighbours here
    DramTraffic m_traffic;
};

} // namespace accelscope::systolic
