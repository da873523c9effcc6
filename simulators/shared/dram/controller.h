#pragma once

#include "simulators/shared/dram/banks.h"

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

/// A request within one channel.
struct alignas(8) Access {
    std::int32_t row = 0;
    std::uint8_t bank = 0;
    Command command = Read;
};

/// One channel's open-page controller, with the queues and rules that docs/simulators/memory.md gives. It knows the
/// next cycle at which it has something to do, so that the cycles between cost nothing.
class Controller {
public:
    /// It adds what it does to `counts`.
    Controller(const Device& device, Counts& counts);

    [[nodiscard]] bool hasRoomFor(Command command) const { return m_waiting[command].size() < waitingCapacity; }
    void accept(Access access, Cycle now);
    /// No more requests will come, so writes need not wait for company.
    void flush(Cycle now);

    /// `never` if it has no work that it may do.
    [[nodiscard]] Cycle nextCycle() const { return m_nextCycle; }
    /// Does the work of nextCycle(). If that includes a read, gives the cycle at which its data are back, or else 0.
    Cycle step();

private:
    static constexpr std::size_t waitingCapacity = 32;
    static constexpr std::size_t bankCapacity = 8;
    static constexpr std::size_t fewestWritesToDrain = 9;
    static constexpr std::int64_t mostHitsWhileOthersWait = 4;

    using BankSet = std::uint32_t;

    /// A ring, oldest first. It is mostly the oldest that is taken, so the older ones close the gap.
    template <std::size_t Capacity>
    class Queue {
    public:
        [[nodiscard]] std::size_t size() const { return m_size; }
        [[nodiscard]] Access operator[](std::size_t place) const { return m_items[(m_first + place) % Capacity]; }

        void push(Access access) { m_items[(m_first + m_size++) % Capacity] = access; }
        void remove(std::size_t place)
        {
            for (; place > 0; --place) {
                m_items[(m_first + place) % Capacity] = (*this)[place - 1];
            }
            ++m_first;
            --m_size;
        }

    private:
        std::array<Access, Capacity> m_items;
        std::size_t m_first = 0;
        std::size_t m_size = 0;
    };

    struct BankQueue : Queue<bankCapacity> {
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
    void consider(Command command, BankSet banks, Cycle from);
    void chooseNext(Cycle from);
    Cycle issueChosen(Cycle now);
    void moveToBank(Cycle now);
    [[nodiscard]] bool startsDraining() const;
    [[nodiscard]] bool canMove() const;

    const Device& m_device;
    Counts& m_counts;
    Banks m_banks;
    std::array<Queue<waitingCapacity>, 2> m_waiting; ///< reads and writes that have no place in their banks yet
    std::array<std::array<std::uint8_t, maxBanks>, 2> m_waitingByBank{};
    std::array<BankSet, 2> m_awaitedBanks{};
    std::array<BankQueue, maxBanks> m_queues;
    std::array<BankSet, 4> m_wishing{}; ///< by Command: the banks whose queues it would serve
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
