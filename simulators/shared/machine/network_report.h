#pragma once

#include "core/model/network_graph.h"

namespace accelscope {

struct Workload;

/// Connects the costed layers, which have their names and costs, as the workload does. Without a workload, or with one
/// that is a plain list, they form a chain.
[[nodiscard]] NetworkGraph graphOf(const Workload* workload, std::vector<NetworkNode> costed);

} // namespace accelscope
