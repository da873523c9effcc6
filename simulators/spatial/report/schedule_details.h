#pragma once

#include "simulators/spatial/setup/network_plan.h"

#include <span>

namespace accelscope::spatial {

/// Adds each task's pictures, each layer's file for Timeloop, and a trace of DRAM's addresses. `costs` are those of the
/// tasks, and are valid. `mapspace` says within which constraints a proof holds.
void addScheduleDetails(const NetworkPlan& plan, std::span<const Cost> costs, const std::string& mapspace,
                        Details& details);

} // namespace accelscope::spatial
