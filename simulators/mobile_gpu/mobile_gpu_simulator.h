#pragma once

#include "core/model/simulator.h"

namespace accelscope::mobile_gpu {

/// Finds when a host should flush its queue of kernels to a phone's GPU: see docs/simulators/mobile-gpu.md.
[[nodiscard]] std::unique_ptr<Simulator> makeSimulator();

} // namespace accelscope::mobile_gpu
