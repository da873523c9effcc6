#include "simulators/ipu/model/hardware.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/units.h"

#include <cmath>

namespace accelscope::ipu {

const std::vector<Choice>& chipPresets()
{
    static const std::vector<Choice> presets = loadPresets("presets/ipu/chips.yaml");
    return presets;
}

Record presetOf(std::string_view chip)
{
    const Choice* preset = findBy(chipPresets(), chip, &Choice::name);
    if (preset == nullptr) {
        throw std::logic_error("no preset of the chip " + std::string(chip));
    }
    Record values;
    for (const Setting& setting : preset->settings) {
        values.set(setting.parameter, setting.value);
    }
    return values;
}

Hardware hardwareOf(const Record& parameters)
{
    const std::int64_t tiles = parameters["tiles"].integer();
    const std::int64_t memoryBytes = tiles * parameters["tile_kib"].integer() * bytesPerKib;
    return {.array = {.tiles = tiles,
                      .macsPerCycle = parameters["tile_macs"].integer(),
                      .exchangeBytesPerCycle = parameters["exchange_bytes"].integer(),
                      .syncCycles = parameters["sync_cycles"].integer()},
            .clockMhz = parameters["clock_mhz"].number(),
            .memoryBytes = memoryBytes,
            .reservedBytes = std::llround(parameters["reserved_share"].number() * static_cast<double>(memoryBytes)),
            .linkGbPerS = parameters["link_gb_per_s"].number(),
            .gatewayGbPerS = parameters["gateway_gb_per_s"].number(),
            .linkEfficiency = parameters["link_efficiency"].number(),
            .hopNs = parameters["hop_us"].number() * nsPerUs,
            .podIpus = parameters["pod_ipus"].integer(),
            .streamingGbPerS = parameters["streaming_gb_per_s"].number(),
            .hostGbPerS = parameters["host_gb_per_s"].number()};
}

FittedCosts costsOf(const Record& parameters)
{
    return {parameters["tile_efficiency"].number(), parameters["update_ms_per_mparam"].number()};
}

std::int64_t wholeNs(double ns)
{
    constexpr double longestNs = 1e15;
    if (!(ns < longestNs)) {
        throw InputError("one part of a step would take over 11 days, which is the limit. Lower micro_batch or "
                         "accumulation, or check the hardware's rates");
    }
    return std::llround(ns);
}

} // namespace accelscope::ipu
