#pragma once

#include "simulators/shared/dram/device.h"

#include <algorithm>
#include <array>
#include <limits>

namespace accelscope::dram {

using Cycle = std::int64_t;

constexpr Cycle never = std::numeric_limits<Cycle>::max();
constexpr std::size_t maxBanks = 32;
constexpr std::size_t maxGroups = 8;
constexpr std::int32_t noRow = -1;

/// std::max gives a reference, which compilers turn into a branch that the processor cannot predict here.
[[nodiscard]] constexpr Cycle later(Cycle a, Cycle b)
{
    return a > b ? a : b;
}

enum Command : std::uint8_t { Read, Write, Activate, Precharge };

/// The banks of one channel: which rows are open, and when JEDEC's timings next allow each command. Banks are
/// numbered through the channel, group by group and rank by rank.
class Banks {
public:
    explicit Banks(const Device& device);

    [[nodiscard]] std::int32_t openRow(std::size_t bank) const { return m_openRows[bank]; }
    [[nodiscard]] Cycle earliest(std::size_t bank, Command command) const
    {
        return later(later(m_ofBank[bank][command], m_ofGroup[bank >> m_groupShift][command]),
                     m_ranks[bank >> m_rankShift].earliest[command]);
    }

    /// No bank allows the command before this.
    [[nodiscard]] Cycle earliestAnywhere(Command command) const { return m_ofChannel[command]; }

    /// `now` is not before earliest(bank, command). Only Activate needs the row.
    void issue(std::size_t bank, Command command, std::int32_t row, Cycle now);

    /// Closes the rank's rows as soon as they allow from `now` on, and then refreshes it.
    void refresh(std::size_t rank, Cycle now);

private:
    using Cycles = std::array<Cycle, 4>; ///< by Command

    /// How long a read or a write holds up the next read, and the next write.
    struct Gaps {
        std::array<Cycle, 2> inGroup{};
        std::array<Cycle, 2> inRank{};
        std::array<Cycle, 2> acrossRanks{};
    };

    struct Rank {
        Cycles earliest{};
        std::array<Cycle, 32> lastActivations{}; ///< a ring
        std::size_t activations = 0;
    };

    void activate(std::size_t bank, Cycle now);
    void transfer(std::size_t bank, Command command, Cycle now);

    Timings m_timings;
    int m_groupShift;
    int m_rankShift;
    std::array<Gaps, 2> m_gaps; ///< after a read, and after a write
    std::array<std::int32_t, maxBanks> m_openRows{};
    std::array<Cycles, maxBanks> m_ofBank{};
    std::array<Cycles, maxGroups> m_ofGroup{};
    std::vector<Rank> m_ranks;
    Cycles m_ofChannel{};
};

} // namespace accelscope::dram
