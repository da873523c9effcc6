#pragma once

#include "simulators/shared/dram/banks.h"

#include <bit>

// The two queues that a request passes in a controller.
namespace accelscope::dram {

using BankSet = std::uint32_t;

/// A request within one channel.
struct alignas(8) Access {
    std::int32_t row = 0;
    std::uint8_t bank = 0;
    Command command = Read;
};

/// The reads, or the writes, that have no place in their banks yet. Each bank's are chained in order of age, so those
/// that wait for a full bank cost nothing to pass over.
class WaitingQueue {
public:
    static constexpr std::size_t capacity = 32;

    [[nodiscard]] std::size_t size() const { return m_size; }
    [[nodiscard]] BankSet banks() const { return m_banks; }

    void push(Access access)
    {
        const auto slot = static_cast<std::uint8_t>(std::countr_zero(m_freeSlots));
        m_freeSlots &= m_freeSlots - 1;
        m_slots[slot] = {access, m_arrivals++};
        const BankSet bit = BankSet{1} << access.bank;
        ((m_banks & bit) != 0 ? m_next[m_newest[access.bank]] : m_oldest[access.bank]) = slot;
        m_newest[access.bank] = slot;
        m_banks |= bit;
        ++m_size;
    }

    /// `among` is a part of banks(), and not empty.
    Access takeOldest(BankSet among)
    {
        std::uint8_t slot = m_oldest[static_cast<std::size_t>(std::countr_zero(among))];
        while ((among &= among - 1) != 0) {
            const std::uint8_t other = m_oldest[static_cast<std::size_t>(std::countr_zero(among))];
            slot = m_slots[other].arrival < m_slots[slot].arrival ? other : slot;
        }
        const Access access = m_slots[slot].access;
        m_oldest[access.bank] = m_next[slot];
        m_banks &= ~(static_cast<BankSet>(m_newest[access.bank] == slot) << access.bank);
        m_freeSlots |= 1U << slot;
        --m_size;
        return access;
    }

private:
    struct Slot {
        Access access;
        std::int64_t arrival = 0;
    };

    std::array<Slot, capacity> m_slots;
    std::array<std::uint8_t, capacity> m_next{}; ///< the slot of the same bank's next request
    std::array<std::uint8_t, maxBanks> m_oldest{};
    std::array<std::uint8_t, maxBanks> m_newest{};
    std::uint32_t m_freeSlots = ~0U;
    BankSet m_banks = 0;
    std::size_t m_size = 0;
    std::int64_t m_arrivals = 0;
};

/// A ring, oldest first. It is mostly the oldest that leaves, so the older ones close the gap.
class BankQueue {
public:
    static constexpr std::size_t capacity = 8;

    [[nodiscard]] std::size_t size() const { return m_size; }
    [[nodiscard]] const Access& operator[](std::size_t place) const { return m_items[(m_first + place) % capacity]; }

    void push(Access access) { m_items[(m_first + m_size++) % capacity] = access; }
    void remove(std::size_t place)
    {
        for (; place > 0; --place) {
            m_items[(m_first + place) % capacity] = (*this)[place - 1];
        }
        ++m_first;
        --m_size;
    }

private:
    std::array<Access, capacity> m_items;
    std::size_t m_first = 0;
    std::size_t m_size = 0;
};

} // namespace accelscope::dram
