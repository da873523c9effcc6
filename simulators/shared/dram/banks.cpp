#include "simulators/shared/dram/banks.h"

#include <bit>

namespace accelscope::dram {
namespace {

void holdUntil(Cycle& earliest, Cycle cycle)
{
    earliest = later(earliest, cycle);
}

} // namespace

Banks::Banks(const Device& device)
    : m_timings(device.timings), m_groupShift(std::countr_zero(static_cast<std::uint64_t>(device.banks))),
      m_rankShift(std::countr_zero(static_cast<std::uint64_t>(device.banks * device.groups))),
      m_ranks(static_cast<std::size_t>(device.ranks))
{
    m_openRows.fill(noRow);
    const Timings& t = m_timings;
    const int readToWrite = t.cl + t.burst + t.rtrs - t.cwl;
    const int written = t.cwl + t.burst;
    // Ranks share only the bus.
    m_gaps[Read] = {.inGroup = {std::max(t.burst, t.ccdLong), readToWrite},
                    .inRank = {std::max(t.burst, t.ccdShort), readToWrite},
                    .acrossRanks = {t.burst + t.rtrs, readToWrite}};
    m_gaps[Write] = {.inGroup = {written + t.wtrLong, std::max(t.burst, t.ccdLong)},
                     .inRank = {written + t.wtrShort, std::max(t.burst, t.ccdShort)},
                     .acrossRanks = {written + t.rtrs - t.cl, t.burst}};
}

void Banks::issue(std::size_t bank, Command command, std::int32_t row, Cycle now)
{
    if (command == Precharge) {
        m_openRows[bank] = noRow;
        holdUntil(m_ofBank[bank][Activate], now + m_timings.rp);
    } else if (command == Activate) {
        m_openRows[bank] = row;
        activate(bank, now);
    } else {
        transfer(bank, command, now);
    }
}

inline void Banks::activate(std::size_t bank, Cycle now)
{
    const Timings& t = m_timings;
    m_ofBank[bank] = {now + t.rcdRead, now + t.rcdWrite, now + t.ras + t.rp, now + t.ras};
    holdUntil(m_ofGroup[bank >> m_groupShift][Activate], now + t.rrdLong);

    Rank& rank = m_ranks[bank >> m_rankShift];
    auto& last = rank.lastActivations;
    last[rank.activations++ % last.size()] = now;
    const auto endOfWindow = [&](std::size_t activations, int length) {
        return rank.activations < activations ? 0 : last[(rank.activations - activations) % last.size()] + length;
    };
    holdUntil(rank.earliest[Activate], std::max({now + t.rrdShort, endOfWindow(4, t.faw), endOfWindow(32, t.aw32)}));
    m_ofChannel[Activate] = never;
    for (const Rank& each : m_ranks) {
        m_ofChannel[Activate] = std::min(m_ofChannel[Activate], each.earliest[Activate]);
    }
}

inline void Banks::transfer(std::size_t bank, Command command, Cycle now)
{
    const Timings& t = m_timings;
    holdUntil(m_ofBank[bank][Precharge], now + (command == Read ? t.rtp : t.cwl + t.burst + t.wr));
    const Gaps& gaps = m_gaps[command];
    Cycles& group = m_ofGroup[bank >> m_groupShift];
    holdUntil(group[Read], now + gaps.inGroup[Read]);
    holdUntil(group[Write], now + gaps.inGroup[Write]);

    const Rank* own = &m_ranks[bank >> m_rankShift];
    Cycle read = never;
    Cycle write = never;
    for (Rank& rank : m_ranks) {
        const auto& gap = &rank == own ? gaps.inRank : gaps.acrossRanks;
        holdUntil(rank.earliest[Read], now + gap[Read]);
        holdUntil(rank.earliest[Write], now + gap[Write]);
        read = std::min(read, rank.earliest[Read]);
        write = std::min(write, rank.earliest[Write]);
    }
    m_ofChannel[Read] = read;
    m_ofChannel[Write] = write;
}

void Banks::refresh(std::size_t rank, Cycle now)
{
    const std::size_t first = rank << m_rankShift;
    const std::size_t end = (rank + 1) << m_rankShift;
    Cycle start = now;
    for (std::size_t bank = first; bank < end; ++bank) {
        if (m_openRows[bank] != noRow) {
            now = std::max(now, m_ofBank[bank][Precharge]);
            issue(bank, Precharge, noRow, now++);
        }
        holdUntil(start, m_ofBank[bank][Activate]);
    }
    for (std::size_t bank = first; bank < end; ++bank) {
        m_ofBank[bank][Activate] = start + m_timings.rfc;
    }
}

} // namespace accelscope::dram
