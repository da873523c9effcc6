#include "simulators/shared/dram/controller.h"

#include <bit>

// The private functions are inline, since position-independent code would otherwise keep each a call.
namespace accelscope::dram {

Controller::Controller(const Device& device, Counts& counts)
    : m_device(device), m_counts(counts), m_banks(device), m_refreshInterval(device.timings.refi / device.ranks)
{
}

void Controller::accept(Access access, Cycle now)
{
    m_waiting[access.command].push(access);
    m_counts.readLatencyCycles -= access.command == Read ? static_cast<std::uint64_t>(now) : 0;
    if (canMove()) {
        m_nextCycle = std::min(m_nextCycle, now);
    }
}

void Controller::flush(Cycle now)
{
    m_isFlushing = true;
    m_nextCycle = std::min(m_nextCycle, now);
}

Cycle Controller::step()
{
    const Cycle now = m_nextCycle;
    if (now >= (m_refreshes + 1) * m_refreshInterval) {
        refreshUntil(now);
    }
    Cycle readEnd = 0;
    if (m_chosen.cycle <= now) {
        const bool isColumnCommand = m_chosen.command <= Write;
        readEnd = issueChosen(now);
        chooseNext(m_device.hasRowBus ? now : now + 1);
        if (m_chosen.cycle == now) {
            if (isColumnCommand != (m_chosen.command <= Write)) {
                readEnd = std::max(readEnd, issueChosen(now));
            }
            chooseNext(now + 1);
        }
    }
    if (canMove()) {
        moveToBank(now);
    }
    m_nextCycle = canMove() ? now + 1 : m_chosen.cycle;
    return readEnd;
}

/// Ranks are refreshed in turn. After an idle time, only each rank's last refresh still matters.
void Controller::refreshUntil(Cycle now)
{
    const std::int64_t due = now / m_refreshInterval;
    const auto banksInRank = static_cast<std::size_t>(m_device.groups * m_device.banks);
    for (m_refreshes = std::max(m_refreshes, due - m_device.ranks); m_refreshes < due; ++m_refreshes) {
        const auto rank = static_cast<std::size_t>(m_refreshes % m_device.ranks);
        m_banks.refresh(rank, (m_refreshes + 1) * m_refreshInterval);
        for (std::size_t bank = rank * banksInRank; bank < (rank + 1) * banksInRank; ++bank) {
            m_queues[bank].forOpenRow = {};
            updateWishes(bank);
        }
    }
    chooseNext(now);
}

inline void Controller::countForOpenRow(std::size_t bank)
{
    Bank& queue = m_queues[bank];
    queue.forOpenRow = {};
    for (std::size_t place = 0; place < queue.size(); ++place) {
        queue.forOpenRow[queue[place].command] += queue[place].row == m_banks.openRow(bank) ? 1 : 0;
    }
}

inline void Controller::updateWishes(std::size_t bank)
{
    const Bank& queue = m_queues[bank];
    const std::int32_t row = m_banks.openRow(bank);
    const bool reads = queue.forOpenRow[Read] > 0;
    const bool writes = queue.forOpenRow[Write] > 0;
    const bool changesRow =
        queue.size() > 0 && queue[0].row != row && (!(reads || writes) || queue.hits >= mostHitsWhileOthersWait);
    const BankSet bit = BankSet{1} << bank;
    const auto wish = [&](Command command, bool isWished) {
        if (!isWished) {
            m_wishing[command] &= ~bit;
        } else if ((m_wishing[command] & bit) == 0) {
            m_wishing[command] |= bit;
            m_notBefore[command] = std::min(m_notBefore[command], m_banks.earliest(bank, command));
        }
    };
    wish(Read, reads);
    wish(Write, writes);
    wish(Activate, changesRow && row == noRow);
    wish(Precharge, changesRow && row != noRow);
}

/// The oldest request in the bank's queue that the wished command serves.
inline std::size_t Controller::placeServedBy(std::size_t bank, Command command) const
{
    const Bank& queue = m_queues[bank];
    std::size_t place = 0;
    while (command <= Write && (queue[place].row != m_banks.openRow(bank) || queue[place].command != command)) {
        ++place;
    }
    return place;
}

/// Chooses the command for one of the banks, if it can go before the choice so far. Among equals, banks take turns,
/// and within a bank the oldest request goes first.
inline void Controller::consider(Command command, Cycle soonest)
{
    Cycle cycle = never;
    std::size_t turn = 0;
    for (BankSet left = std::rotr(m_wishing[command], static_cast<int>(m_firstInTurn)); left != 0 && cycle > soonest;
         left &= left - 1) {
        const auto next = static_cast<std::size_t>(std::countr_zero(left));
        const Cycle allowed = later(soonest, m_banks.earliest((m_firstInTurn + next) % maxBanks, command));
        if (allowed < cycle) {
            cycle = allowed;
            turn = next;
        }
    }
    m_notBefore[command] = cycle; // since timings only move later
    const std::size_t bank = (m_firstInTurn + turn) % maxBanks;
    const auto winsTie = [&] {
        return bank == m_chosen.bank ? placeServedBy(bank, command) < placeServedBy(bank, m_chosen.command)
                                     : turn < (m_chosen.bank - m_firstInTurn) % maxBanks;
    };
    if (cycle < m_chosen.cycle || (cycle == m_chosen.cycle && winsTie())) {
        m_chosen = {cycle, bank, command};
    }
}

inline void Controller::chooseNext(Cycle from)
{
    m_chosen.cycle = never;
    const auto offer = [&](Command command) {
        if (m_wishing[command] != 0) {
            const Cycle soonest = later(later(from, m_notBefore[command]), m_banks.earliestAnywhere(command));
            if (soonest <= m_chosen.cycle) {
                consider(command, soonest);
            }
        }
    };
    offer(Read);
    offer(Write);
    offer(Activate);
    offer(Precharge);
}

inline Cycle Controller::issueChosen(Cycle now)
{
    const auto [cycle, bank, command] = m_chosen;
    Bank& queue = m_queues[bank];
    m_banks.issue(bank, command, queue[0].row, now);
    m_firstInTurn = (bank + 1) % maxBanks;
    Cycle readEnd = 0;
    if (command == Activate) {
        queue.hits = 0;
        countForOpenRow(bank);
        ++m_counts.activations;
    } else if (command == Precharge) {
        queue.forOpenRow = {};
    } else {
        queue.remove(placeServedBy(bank, command));
        --queue.forOpenRow[command];
        m_fullBanks &= ~(BankSet{1} << bank);
        if (queue.size() == 0) {
            m_busyBanks &= ~(BankSet{1} << bank);
        }
        m_counts.rowHits += queue.hits++ > 0 ? 1 : 0;
        const Timings& t = m_device.timings;
        const Cycle end = now + (command == Read ? t.cl : t.cwl) + t.burst;
        m_counts.end = std::max(m_counts.end, end);
        if (command == Read) {
            ++m_counts.reads;
            m_counts.readLatencyCycles += static_cast<std::uint64_t>(end);
            readEnd = end;
        } else {
            ++m_counts.writes;
        }
        if (queue.forOpenRow[command] > 0 && queue[0].row == m_banks.openRow(bank)) {
            return readEnd; // the bank wishes for the same again
        }
    }
    updateWishes(bank);
    return readEnd;
}

inline bool Controller::startsDraining() const
{
    const std::size_t writes = m_waiting[Write].size();
    const bool isLast = m_isFlushing && m_waiting[Read].size() == 0 && writes > 0;
    return writes == WaitingQueue::capacity || (writes >= fewestWritesToDrain && m_busyBanks == 0) || isLast;
}

inline bool Controller::canMove() const
{
    if (m_writesToDrain == 0 && startsDraining()) {
        return true;
    }
    return (m_waiting[m_writesToDrain > 0 ? Write : Read].banks() & ~m_fullBanks) != 0;
}

/// Moves the oldest waiting request whose bank has room into that bank's queue.
inline void Controller::moveToBank(Cycle now)
{
    if (m_writesToDrain == 0 && startsDraining()) {
        m_writesToDrain = m_waiting[Write].size();
    }
    const Command command = m_writesToDrain > 0 ? Write : Read;
    const BankSet withRoom = m_waiting[command].banks() & ~m_fullBanks;
    if (withRoom == 0) {
        return;
    }
    const Access access = m_waiting[command].takeOldest(withRoom);
    const BankSet bit = BankSet{1} << access.bank;
    m_writesToDrain -= command == Write ? 1 : 0;

    Bank& queue = m_queues[access.bank];
    queue.push(access);
    const bool isHit = access.row == m_banks.openRow(access.bank);
    queue.forOpenRow[command] += isHit ? 1 : 0;
    m_busyBanks |= bit;
    if (queue.size() == BankQueue::capacity) {
        m_fullBanks |= bit;
    }
    // A newcomer changes its bank's wishes only as the first in the queue, or the first of its kind to hit the row.
    if (queue.size() == 1 || (isHit && queue.forOpenRow[command] == 1)) {
        updateWishes(access.bank);
        chooseNext(now + 1);
    }
}

} // namespace accelscope::dram
