#pragma once

#include "core/model/simulator.h"

namespace accelscope::edge {

/// Explores measurements of networks on edge devices, and predicts a new network's latency from them.
[[nodiscard]] std::unique_ptr<Simulator> makeSimulator();

} // namespace accelscope::edge
