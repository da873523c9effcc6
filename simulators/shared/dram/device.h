#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace accelscope::dram {

/// JEDEC's timings, in cycles of the device's clock. A `Short` one holds between bank groups, a `Long` one within one.
struct Timings {
    int burst = 0; ///< how long a request holds the data bus
    int cl = 0;
    int cwl = 0;
    int rcdRead = 0;
    int rcdWrite = 0;
    int rp = 0;
    int ras = 0;
    int rtp = 0;
    int wr = 0;
    int ccdShort = 0;
    int ccdLong = 0;
    int rrdShort = 0;
    int rrdLong = 0;
    int wtrShort = 0;
    int wtrLong = 0;
    int faw = 0;  ///< the window that holds at most 4 activations
    int aw32 = 0; ///< the window that holds at most 32
    int rtrs = 0; ///< to turn the bus round
    int rfc = 0;
    int refi = 0;
};

/// The fields of an address between the byte within a request and the row.
enum class Field { Channel, Column, Group, Bank, Rank };

struct Device {
    std::string_view name;
    std::string_view label;
    std::string_view help;
    std::int64_t channels = 1;
    // These are powers of two, and a channel has at most 32 banks in at most 8 groups.
    std::int64_t ranks = 1;
    std::int64_t groups = 1; ///< in a rank
    std::int64_t banks = 1;  ///< in a group
    std::int64_t rows = 0;
    std::int64_t rowBytes = 0;
    std::int64_t requestBytes = 0;
    std::vector<Field> mapping; ///< from the lowest bits up
    double cycleNs = 0;
    double pjPerBit = 0; ///< with the interface
    Timings timings;
    bool hasRowBus = false; ///< a row command and a column command may go in the same cycle

    [[nodiscard]] std::int64_t capacityBytes() const { return channels * ranks * groups * banks * rows * rowBytes; }
    [[nodiscard]] double peakGbPerSecond() const;
};

/// Their constants are published: they are those of DRAMsim3's configurations (umd-memsys/DRAMsim3, 2981759).
/// Only the energies come from elsewhere.
[[nodiscard]] const std::vector<Device>& devices();

/// Throws std::logic_error if there is none.
[[nodiscard]] const Device& deviceNamed(std::string_view name);

} // namespace accelscope::dram
