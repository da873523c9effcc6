#include "simulators/shared/dram/banks.h"

#include <bit>

namespace accelscope::dram {
namespace {

void holdUntil(Cycle& earliest, Cycle cycle)
{
    earliest = std::max(earliest, cycle);
}

} // namespace

Banks::Banks(const Device& device)
    : m_timings(device.timings), m_groupShift(std::countr_zero(static_cast<std::uint64_t>(device.banks))),
      m_groupCount(static_cast<std::size_t>(device.ranks * device.groups)),
      m_groupsInRank(static_cast<std::size_t>(device.groups)), m_activations(static_cast<std::size_t>(device.ranks))
{
    m_openRows.fill(noRow);
    const Timings& t = m_timings;
    const int readToWrite = t.cl + t.burst + t.rtrs - t.cwl;
    for (std::size_t from = 0; from < m_groupCount; ++from) {
        for (std::size_t to = 0; to < m_groupCount; ++to) {
            if (from / m_groupsInRank != to / m_groupsInRank) {
                // Ranks share only the bus.
                m_gaps[Read][from][to] = {t.burst + t.rtrs, readToWrite};
                m_gaps[Write][from][to] = {t.cwl + t.burst + t.rtrs - t.cl, t.burst};
                continue;
            }
            const int column = std::max(t.burst, from == to ? t.ccdLong : t.ccdShort);
            m_gaps[Read][from][to] = {column, readToWrite};
            m_gaps[Write][from][to] = {t.cwl + t.burst + (from == to ? t.wtrLong : t.wtrShort), column};
            m_gaps[Activate][from][to][Activate] = from == to ? t.rrdLong : t.rrdShort;
        }
    }
}

void Banks::issue(std::size_t bank, Command command, std::int32_t row, Cycle now)
{
    const Timings& t = m_timings;
    Cycles& own = m_ofBank[bank];
    const std::size_t group = bank >> m_groupShift;
    if (command == Precharge) {
        m_openRows[bank] = noRow;
        holdUntil(own[Activate], now + t.rp);
    } else if (command == Activate) {
        m_openRows[bank] = row;
        own = {now + t.rcdRead, now + t.rcdWrite, now + t.ras + t.rp, now + t.ras};
        const std::size_t rank = group / m_groupsInRank;
        const Cycle windowEnd = endOfActivationWindow(rank, now);
        for (std::size_t to = rank * m_groupsInRank; to < (rank + 1) * m_groupsInRank; ++to) {
            holdUntil(m_ofGroup[to][Activate], std::max(now + m_gaps[Activate][group][to][Activate], windowEnd));
        }
        m_ofChannel[Activate] = never;
        for (std::size_t to = 0; to < m_groupCount; ++to) {
            m_ofChannel[Activate] = std::min(m_ofChannel[Activate], m_ofGroup[to][Activate]);
        }
    } else {
        holdUntil(own[Precharge], now + (command == Read ? t.rtp : t.cwl + t.burst + t.wr));
        Cycle read = never;
        Cycle write = never;
        for (std::size_t to = 0; to < m_groupCount; ++to) {
            holdUntil(m_ofGroup[to][Read], now + m_gaps[command][group][to][Read]);
            holdUntil(m_ofGroup[to][Write], now + m_gaps[command][group][to][Write]);
            read = std::min(read, m_ofGroup[to][Read]);
            write = std::min(write, m_ofGroup[to][Write]);
        }
        m_ofChannel[Read] = read;
        m_ofChannel[Write] = write;
    }
}

/// Records an activation, and gives the cycle from which the rank may take another.
Cycle Banks::endOfActivationWindow(std::size_t rank, Cycle now)
{
    Activations& past = m_activations[rank];
    past.last[past.count++ % past.last.size()] = now;
    const auto endOfWindow = [&](std::size_t activations, int length) {
        return past.count < activations ? 0 : past.last[(past.count - activations) % past.last.size()] + length;
    };
    return std::max(endOfWindow(4, m_timings.faw), endOfWindow(32, m_timings.aw32));
}

void Banks::refresh(std::size_t rank, Cycle now)
{
    const std::size_t first = rank * m_groupsInRank << m_groupShift;
    const std::size_t end = (rank + 1) * m_groupsInRank << m_groupShift;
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
