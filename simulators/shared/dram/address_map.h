#pragma once

#include "simulators/shared/dram/playback.h"

#include <bit>

namespace accelscope::dram {

struct Located {
    std::size_t channel = 0;
    Access access;
};

/// Splits addresses into their fields.
class AddressMap {
public:
    explicit AddressMap(const Device& device) : m_channels(static_cast<std::uint64_t>(device.channels))
    {
        const std::array<std::int64_t, 5> counts{1, device.rowBytes / device.requestBytes, device.groups, device.banks,
                                                 device.ranks};
        int shift = bitsFor(device.requestBytes);
        for (const Field field : device.mapping) {
            const auto index = static_cast<std::size_t>(field);
            m_fields[index] = {shift, bitsFor(counts[index])};
            shift += m_fields[index].count;
        }
        m_row = {shift, bitsFor(device.rows)};
    }

    [[nodiscard]] Located locate(const Request& request) const
    {
        // The number of channels need not be a power of two, so it is divided out first.
        std::uint64_t address = request.address;
        std::uint64_t channel = 0;
        if (m_channels > 1) {
            const int shift = bits(Field::Channel).shift;
            const std::uint64_t above = address >> shift;
            const std::uint64_t rest =
                (m_channels & (m_channels - 1)) == 0 ? above >> std::countr_zero(m_channels) : above / m_channels;
            channel = above - rest * m_channels;
            address = rest << shift | Bits{0, shift}.of(address);
        }
        const std::uint64_t group =
            bits(Field::Rank).of(address) << bits(Field::Group).count | bits(Field::Group).of(address);
        return {channel,
                {.row = static_cast<std::int32_t>(m_row.of(address)),
                 .bank = static_cast<std::uint8_t>(group << bits(Field::Bank).count | bits(Field::Bank).of(address)),
                 .command = request.isWrite ? Write : Read}};
    }

private:
    struct Bits {
        int shift = 0;
        int count = 0;

        [[nodiscard]] std::uint64_t of(std::uint64_t address) const
        {
            return address >> shift & ((std::uint64_t{1} << count) - 1);
        }
    };

    static int bitsFor(std::int64_t values) { return std::countr_zero(static_cast<std::uint64_t>(values)); }
    [[nodiscard]] const Bits& bits(Field field) const { return m_fields[static_cast<std::size_t>(field)]; }

    std::uint64_t m_channels;
    std::array<Bits, 5> m_fields; ///< by Field
    Bits m_row;
};

} // namespace accelscope::dram
