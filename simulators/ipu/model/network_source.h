#pragma once

#include "core/workload/workload_parameters.h"
#include "simulators/ipu/model/network_profile.h"

namespace accelscope::ipu {

/// The workload that `spec` names, at that micro-batch. The runs of a sweep share it.
[[nodiscard]] std::shared_ptr<const NetworkProfile> loadProfile(RunSpec spec, bool isTraining, std::int64_t microBatch,
                                                                const TileArray& array, RunContext& context);

} // namespace accelscope::ipu
