#pragma once

#include "core/model/simulator.h"

namespace accelscope::systolic {

/// Cycles, traffic, energy and area of a network on a TPU-style array.
[[nodiscard]] std::unique_ptr<Simulator> makeSimulator();

} // namespace accelscope::systolic
