#pragma once

#include "core/model/simulator.h"

namespace accelscope {

/// Describes a network without costing it on any hardware, for `accelscope workload` and the window's layer table. It
/// has a simulator's shape, so that it takes the same parameters, but it is not in the catalog.
[[nodiscard]] std::unique_ptr<Simulator> makeWorkloadReport();

} // namespace accelscope
