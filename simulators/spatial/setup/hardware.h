#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_context.h"
#include "core/model/run_spec.h"
#include "simulators/spatial/timeloop/architecture_reader.h"

namespace accelscope::spatial {

[[nodiscard]] Parameter architectureParameter();
/// `scale`, the clock, `links`, and the presets' sizes and energies.
[[nodiscard]] std::vector<Parameter> hardwareParameters();
[[nodiscard]] Parameter constraintsParameter();

/// The preset or the file that the run names, scaled, with the constraints that come with it.
[[nodiscard]] Hardware loadHardware(const RunSpec& spec, RunContext& context);

/// Those of the `constraints` parameter.
[[nodiscard]] std::shared_ptr<const std::vector<Directive>> loadConstraints(const RunSpec& spec, RunContext& context);

/// Why the architecture cannot run the dataflow that `constraints` names, or nothing.
[[nodiscard]] std::string findDataflowMismatch(const RunSpec& spec, const Architecture& architecture);

} // namespace accelscope::spatial
