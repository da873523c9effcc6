#pragma once

#include "core/model/simulator.h"

namespace accelscope::ipu {

/// Spreads a network over Graphcore IPUs, by pipelining and replication.
[[nodiscard]] std::unique_ptr<Simulator> makeSimulator();

} // namespace accelscope::ipu
