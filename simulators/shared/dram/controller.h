#pragma once

#include "simulators/shared/dram/queues.h"

namespace accelscope::dram {

struct Counts {
    std::int64_t reads = 0;
    std::int64_t writes = 0;
    std::int64_t rowHits = 0; ///< requests that were not the first to use their activation
    std::int64_t activations = 0;
    /// Summed, from entering the controller to the last byte. It wraps round while reads are under way.
    std::uint64_t readLatencyCycles = 0;
    Cycle end = 0; ///< when the last byte has moved
};

/// One channel's open-page controller, with the queues and rules that docs/simulators/memory.md gives. It knows the
/// next cycle at which it has something to do, so that the cycles between cost nothing.
class Controller {
public:
    /// It adds what it does to `counts`.
    Controller(const Device& device, Counts& counts);

    [[nodiscard]] bool hasRoomFor(Command command) const { return m_waiting[command].size() < WaitingQueue::capacity; }
    void accept(Access access, Cycle now);
    /// No more requests will come, so writes need not wait for company.
    void flush(Cycle now);

    /// `never` if it has no work that it may do.
    [[nodiscard]] Cycle nextCycle() const { return m_nextCycle; }
    /// Does the work of nextCycle(). If that includes a read, gives the cycle at which its data are back, or else 0.
    Cycle step();

private:
    static constexpr std::size_t fewestWritesToDrain = 9;
    static constexpr std::int64_t mostHitsWhileOthersWait = 4;

    struct Bank : BankQueue {
        std::int64_t hits = 0;           ///< on its open row so far
        std::array<int, 2> forOpenRow{}; ///< the reads and the writes in it that the open row serves
    };

    struct Choice {
        Cycle cycle = never;
        std::size_t bank = 0;
        Command command = Read;
    };

    void refreshUntil(Cycle now);
    void countForOpenRow(std::size_t bank);
    void updateWishes(std::size_t bank);
    [[nodiscard]] std::size_t placeServedBy(std::size_t bank, Command command) const;
    void consider(Command command, Cycle soonest);
    void chooseNext(Cycle from);
    Cycle issueChosen(Cycle now);
    void moveToBank(Cycle now);
    [[nodiscard]] bool startsDraining() const;
    [[nodiscard]] bool canMove() const;

    const Device& m_device;
    Counts& m_counts;
    Banks m_banks;
    std::array<WaitingQueue, 2> m_waiting; ///< reads and writes
    std::array<Bank, maxBanks> m_queues;
    std::array<BankSet, 4> m_wishing{}; ///< by Command: the banks whose queues it would serve
    std::array<Cycle, 4> m_notBefore{}; ///< by Command: none of those banks allows it sooner
    BankSet m_busyBanks = 0;
    BankSet m_fullBanks = 0;
    std::size_t m_writesToDrain = 0;
    bool m_isFlushing = false;
    std::size_t m_firstInTurn = 0;
    Choice m_chosen;
    std::int64_t m_refreshes = 0;
    Cycle m_refreshInterval;
    Cycle m_nextCycle = never;
};

} // namespace accelscope::dram
