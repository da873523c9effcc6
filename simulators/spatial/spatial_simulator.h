#pragma once

#include "core/model/simulator.h"

namespace accelscope::spatial {

/// Schedules of a network's layers on a spatial array, costed as Timeloop would.
[[nodiscard]] std::unique_ptr<Simulator> makeSimulator();

} // namespace accelscope::spatial
