#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_spec.h"
#include "simulators/shared/array/accelerator.h"

// Every simulator that runs on the systolic model's hardware declares these parameters.
namespace accelscope::systolic {

/// `config`, and then the array, its DRAM, its SRAMs and its timing.
[[nodiscard]] std::vector<Parameter> designParameters();
/// The user's own energies and areas.
[[nodiscard]] std::vector<Parameter> unitCostParameters();

[[nodiscard]] Accelerator acceleratorOf(const RunSpec& spec);

} // namespace accelscope::systolic
