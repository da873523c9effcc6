#pragma once

#include "simulators/serving/devices/device.h"
#include "simulators/serving/devices/model.h"

namespace accelscope::serving {

/// Those of `systolic` that describe its hardware.
[[nodiscard]] std::vector<Parameter> arrayParameters();

/// Costs the parts of a step with the systolic model, at sizes on a grid as they are needed, and interpolates between.
[[nodiscard]] std::unique_ptr<Device> makeArray(const RunSpec& spec, const Placement& placement,
                                                const RunContext& context);

} // namespace accelscope::serving
