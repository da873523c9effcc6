#pragma once

#include "core/model/simulator.h"

namespace accelscope::spatial {

struct Config;

/// Schedules a network's layers on a spatial array, and costs them as Timeloop would.
[[nodiscard]] Result simulateNetwork(const Config& config, RunContext& context);

[[nodiscard]] std::unique_ptr<Simulator> makeSimulator();

} // namespace accelscope::spatial
