#pragma once

#include "simulators/batching/hardware/hardware.h"

namespace accelscope::batching {

/// The sections Hardware, DRAM and Energy.
[[nodiscard]] std::vector<Parameter> acceleratorParameters();

/// It also reads `lanes` and the precisions.
[[nodiscard]] Hardware hardwareOf(const RunSpec& spec);

} // namespace accelscope::batching
