#pragma once

#include "core/workload/workload.h"

namespace accelscope {

/// The least that a run of the network keeps in DRAM: its parameters, its key-value caches, and the inputs and the
/// output of its largest layer.
[[nodiscard]] double footprintBytes(const Workload& workload);

} // namespace accelscope
