#pragma once

#include "core/model/descriptor.h"
#include "simulators/spatial/timeloop/architecture_reader.h"

namespace accelscope::spatial {

struct WordEnergy {
    double pj = 0;
    bool isEstimated = false;
};

struct BufferConfig {
    std::int64_t words = 1;
    WordEnergy energy;
};

/// Both presets have these parts. Bandwidths are in words a cycle.
struct PresetConfig {
    BufferConfig output;
    BufferConfig weight;
    BufferConfig input;
    BufferConfig global;
    double globalBandwidth = 0;
    double dramBandwidth = 0;
    WordEnergy dram;
    WordEnergy mac;
};

struct SimbaArray {
    std::int64_t pes = 1;
    std::int64_t lanes = 1;
    std::int64_t laneMacs = 1;
    WordEnergy registers;
};

[[nodiscard]] Hardware simba(const PresetConfig& config, const SimbaArray& array);
[[nodiscard]] Hardware eyeriss(const PresetConfig& config, FanOut mesh);

[[nodiscard]] const std::vector<Choice>& architecturePresets();
/// `name` is that of a file in resources/presets/spatial, such as "row-stationary".
[[nodiscard]] std::vector<Directive> bundledConstraints(const std::string& name);

} // namespace accelscope::spatial
