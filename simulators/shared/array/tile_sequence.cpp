#include "simulators/shared/array/tile_sequence.h"

#include "core/base/checked.h"

#include <algorithm>
#include <limits>

namespace accelscope::systolic {
namespace {

constexpr std::int64_t million = 1'000'000;

void addTimes(std::int64_t& total, std::int64_t amount, std::int64_t times)
{
    total = checkedAdd(total, checkedMultiply(amount, times));
}

} // namespace

// The thousandth keeps a rate such as 0.29, which no double holds exactly, from losing a whole millionth.
DramChannel::DramChannel(double bytesPerCycle)
    : m_microBitsPerCycle(8 * static_cast<std::int64_t>(bytesPerCycle * million + 0.001))
{
}

std::int64_t DramChannel::cyclesFor(std::int64_t bits) const
{
    if (m_microBitsPerCycle == 0) {
        return 0;
    }
    constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
    if (bits <= largest / million) {
        return ceilDiv(bits * million, m_microBitsPerCycle);
    }
    const __int128_t cycles = (__int128_t{bits} * million + m_microBitsPerCycle - 1) / m_microBitsPerCycle;
    if (cycles > largest) {
        throwOverflow();
    }
    return static_cast<std::int64_t>(cycles);
}

void DramTraffic::add(const DramTraffic& other, std::int64_t times)
{
    addTimes(ifmapReads, other.ifmapReads, times);
    addTimes(filterReads, other.filterReads, times);
    addTimes(ofmapWrites, other.ofmapWrites, times);
    addTimes(ofmapReads, other.ofmapReads, times);
    addTimes(bits, other.bits, times);
}

TileSequence::TileSequence(DramChannel channel, const Tile& tile)
    : m_channel(channel), m_length(1), m_head{tile.cycles, {tile.fetchBits, 0}},
      m_tail{tile.cycles, {tile.traffic.bits - tile.fetchBits, 0}}, m_cycles(tile.cycles), m_traffic(tile.traffic)
{
}

void TileSequence::append(const TileSequence& next, std::int64_t times)
{
    if (next.m_length == 0) {
        return;
    }
    // From the third copy on, each follows the same two tiles, and so adds the same stalls.
    std::int64_t stallsBefore = 0;
    for (std::int64_t copy = 0; copy < std::min<std::int64_t>(times, 3); ++copy) {
        stallsBefore = m_innerStalls;
        appendOnce(next);
    }
    if (times > 3) {
        addTimes(m_innerStalls, m_innerStalls - stallsBefore, times - 3);
    }
    addTimes(m_cycles, next.m_cycles, times);
    m_traffic.add(next.m_traffic, times);
}

void TileSequence::appendOnce(const TileSequence& next)
{
    m_innerStalls = checkedAdd(m_innerStalls, next.m_innerStalls);
    if (m_length == 2) {
        m_innerStalls = checkedAdd(m_innerStalls, stallOf(m_tail.cycles, m_tail.bits[1], next.m_head.bits[0]));
    }
    if (m_length > 0 && next.m_length == 2) {
        m_innerStalls = checkedAdd(m_innerStalls, stallOf(next.m_head.cycles, m_tail.bits[0], next.m_head.bits[1]));
    }
    if (m_length == 0) {
        m_head = next.m_head;
    } else if (m_length == 1) {
        m_head.bits[1] = next.m_head.bits[0];
    }
    m_tail = next.m_length == 2 ? next.m_tail : End{next.m_tail.cycles, {next.m_tail.bits[0], m_tail.bits[0]}};
    m_length = std::min(m_length + next.m_length, 2);
}

void TileSequence::extendLastTile(std::int64_t cycles)
{
    m_cycles = checkedAdd(m_cycles, cycles);
    m_tail.cycles += cycles;
    if (m_length == 1) {
        m_head.cycles += cycles;
    }
}

std::int64_t TileSequence::stallCycles() const
{
    std::int64_t stalls = m_innerStalls;
    for (const End& end : {m_head, m_tail}) {
        stalls = checkedAdd(stalls, checkedAdd(m_channel.cyclesFor(end.bits[0]), stallOf(end.cycles, end.bits[1], 0)));
    }
    return stalls;
}

std::int64_t TileSequence::stallOf(std::int64_t cycles, std::int64_t writeBits, std::int64_t fetchBits) const
{
    return std::max<std::int64_t>(m_channel.cyclesFor(checkedAdd(writeBits, fetchBits)) - cycles, 0);
}

} // namespace accelscope::systolic
