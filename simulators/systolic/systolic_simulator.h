#pragma once

#include "core/model/simulator.h"

namespace accelscope::systolic {

[[nodiscard]] std::unique_ptr<Simulator> makeSimulator();

} // namespace accelscope::systolic
