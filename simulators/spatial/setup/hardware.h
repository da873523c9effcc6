#pragma once

#include "core/model/run_context.h"
#include "simulators/shared/machine/hardware_parameters.h"
#include "simulators/spatial/timeloop/architecture_reader.h"

namespace accelscope::spatial {

/// The preset or file, with only the costs that are given.
[[nodiscard]] Hardware designOf(const RunSpec& spec);
/// Whether the architecture was made on the machine's picture.
[[nodiscard]] bool hasOwnDesign(const RunSpec& spec);
/// Applies `scale` and the user's settings of levels.
[[nodiscard]] Hardware resized(const RunSpec& spec, Hardware hardware);

/// The preset or file, scaled, with the user's settings of its levels, and with all its costs.
[[nodiscard]] Hardware hardwareOf(const RunSpec& spec, const Dram& memory, RunContext& context);

/// What an architecture's file implies for the later parameters.
[[nodiscard]] std::vector<Setting> architectureSettings(const InputFile& file);

} // namespace accelscope::spatial
