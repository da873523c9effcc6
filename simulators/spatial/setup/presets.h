#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_spec.h"
#include "simulators/spatial/timeloop/architecture_reader.h"

namespace accelscope::spatial {

/// Simba or Eyeriss at the run's sizes, without costs.
[[nodiscard]] Hardware presetHardware(const RunSpec& spec);
/// Whether presetHardware() has applied `scale` already. The presets of Ceiba's paper grow only their processing
/// elements.
[[nodiscard]] bool presetScalesItself(const RunSpec& spec);
/// Sets those energies of a preset that the user gives, such as `mac_pj`.
void applyGivenEnergies(const RunSpec& spec, Architecture& architecture);

[[nodiscard]] const std::vector<Choice>& architecturePresets();
/// `name` is that of a file in resources/presets/spatial, such as "row-stationary".
[[nodiscard]] std::vector<Directive> bundledConstraints(const std::string& name);

} // namespace accelscope::spatial
