#pragma once

#include "core/model/descriptor.h"

namespace accelscope::ipu {

/// What a layer's cycles depend on.
struct TileArray {
    std::int64_t tiles = 1;
    std::int64_t macsPerCycle = 1;          ///< of one tile, at up to 16 bits
    std::int64_t exchangeBytesPerCycle = 1; ///< into one tile
    std::int64_t syncCycles = 0;
};

/// The chips, and what joins them. Link rates are both directions summed. A gigabyte a second is a byte a nanosecond.
struct Hardware {
    TileArray array;
    double clockMhz = 1;
    std::int64_t memoryBytes = 0;   ///< of one IPU
    std::int64_t reservedBytes = 0; ///< of those, for code and exchange buffers
    double linkGbPerS = 1;
    double gatewayGbPerS = 1;
    double linkEfficiency = 1;
    double hopNs = 0;
    std::int64_t podIpus = 1; ///< the most that links join; beyond, traffic crosses gateways
    double streamingGbPerS = 1;
    double hostGbPerS = 1;
};

/// The two constants that are fitted to measured runs.
struct FittedCosts {
    double efficiency = 1;        ///< the ideal time of work on a chip over its real time
    double updateMsPerMparam = 0; ///< of one update, for each million parameters of the model
};

/// The presets of resources/presets/ipu/chips.yaml.
[[nodiscard]] const std::vector<Choice>& chipPresets();
/// The values of the preset of that name, by parameter.
[[nodiscard]] Record presetOf(std::string_view chip);

[[nodiscard]] Hardware hardwareOf(const Record& parameters);
[[nodiscard]] FittedCosts costsOf(const Record& parameters);

/// Rounds to the nearest nanosecond. Throws InputError for a time so long that sums of such could overflow.
[[nodiscard]] std::int64_t wholeNs(double ns);

} // namespace accelscope::ipu
