#include "simulators/shared/dram/device.h"

#include "core/base/collections.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace accelscope::dram {
namespace {

using enum Field;

Device ddr4()
{
    return {.name = "ddr4",
            .label = "DDR4-3200",
            .help = "A module of two ranks, whose consecutive requests fill a row.",
            .ranks = 2,
            .groups = 4,
            .banks = 4,
            .rows = 65536,
            .rowBytes = 8192,
            .requestBytes = 64,
            .mapping = {Channel, Column, Group, Bank, Rank},
            .cycleNs = 0.63,
            .pjPerBit = 18.6, // the middle of the range in Lee et al., 2018
            .timings = {.burst = 4,
                        .cl = 22,
                        .cwl = 16,
                        .rcdRead = 22,
                        .rcdWrite = 22,
                        .rp = 22,
                        .ras = 52,
                        .rtp = 12,
                        .wr = 24,
                        .ccdShort = 4,
                        .ccdLong = 8,
                        .rrdShort = 4,
                        .rrdLong = 8,
                        .wtrShort = 4,
                        .wtrLong = 12,
                        .faw = 34,
                        .rtrs = 1,
                        .rfc = 560,
                        .refi = 12480}};
}

Device interleavedDdr4()
{
    Device device = ddr4();
    device.name = "ddr4_bg";
    device.label = "DDR4-3200, interleaved";
    device.help = "The same module, whose consecutive requests go to different bank groups.";
    device.mapping = {Channel, Group, Column, Bank, Rank};
    return device;
}

Device lpddr4()
{
    return {.name = "lpddr4",
            .label = "LPDDR4-2400",
            .help = "Two ranks of four 16-bit chips.",
            .ranks = 2,
            .groups = 2,
            .banks = 4,
            .rows = 65536,
            .rowBytes = 8192,
            .requestBytes = 128,
            .mapping = {Channel, Column, Group, Bank, Rank},
            .cycleNs = 0.83,
            .pjPerBit = 8, // Accelergy's DRAM plug-in
            .timings = {.burst = 8,
                        .cl = 17,
                        .cwl = 14,
                        .rcdRead = 15,
                        .rcdWrite = 15,
                        .rp = 15,
                        .ras = 32,
                        .rtp = 12,
                        .wr = 30,
                        .ccdShort = 4,
                        .ccdLong = 6,
                        .rrdShort = 8,
                        .rrdLong = 8,
                        .wtrShort = 8,
                        .wtrLong = 16,
                        .faw = 32,
                        .rtrs = 1,
                        .rfc = 392,
                        .refi = 8660}};
}

Device gddr6()
{
    return {.name = "gddr6",
            .label = "GDDR6",
            .help = "Eight 16-bit chips, which move 256 bytes a request.",
            .banks = 16,
            .rows = 16384,
            .rowBytes = 32768,
            .requestBytes = 256,
            .mapping = {Channel, Column, Bank},
            .cycleNs = 0.66,
            .pjPerBit = 6.5, // the middle of the range in Jouppi et al., ISCA 2021
            .timings = {.burst = 1,
                        .cl = 24,
                        .cwl = 16,
                        .rcdRead = 24,
                        .rcdWrite = 20,
                        .rp = 24,
                        .ras = 54,
                        .rtp = 5,
                        .wr = 16,
                        .ccdShort = 3,
                        .ccdLong = 3,
                        .rrdShort = 9,
                        .rrdLong = 9,
                        .wtrShort = 7,
                        .wtrLong = 7,
                        .faw = 32,
                        .aw32 = 420,
                        .rtrs = 1,
                        .rfc = 126,
                        .refi = 11862}};
}

Device hbm2()
{
    return {.name = "hbm2",
            .label = "HBM2",
            .help = "One stack of eight channels, without pseudo-channels.",
            .channels = 8,
            .groups = 4,
            .banks = 4,
            .rows = 32768,
            .rowBytes = 2048,
            .requestBytes = 64,
            .mapping = {Column, Channel, Bank, Group},
            .cycleNs = 1,
            .pjPerBit = 3.9, // Accelergy's DRAM plug-in
            .timings = {.burst = 2,
                        .cl = 14,
                        .cwl = 4,
                        .rcdRead = 14,
                        .rcdWrite = 14,
                        .rp = 14,
                        .ras = 34,
                        .rtp = 5,
                        .wr = 16,
                        .ccdShort = 1,
                        .ccdLong = 2,
                        .rrdShort = 4,
                        .rrdLong = 6,
                        .wtrShort = 6,
                        .wtrLong = 8,
                        .faw = 30,
                        .rtrs = 2,
                        .rfc = 260,
                        .refi = 3900},
            .hasRowBus = true};
}

} // namespace

double Device::peakGbPerSecond() const
{
    return static_cast<double>(channels * requestBytes) / (std::max(timings.burst, timings.ccdShort) * cycleNs);
}

const std::vector<Device>& devices()
{
    static const std::vector<Device> all{ddr4(), interleavedDdr4(), lpddr4(), gddr6(), hbm2()};
    return all;
}

const Device& deviceNamed(std::string_view name)
{
    const Device* found = findBy(devices(), name, &Device::name);
    if (found == nullptr) {
        throw std::logic_error("no DRAM is named " + std::string(name));
    }
    return *found;
}

} // namespace accelscope::dram
