#pragma once

#include "simulators/ipu/search/planner.h"

#include <memory>

namespace accelscope::ipu {

/// The run's network at another micro-batch.
using ProfileSource = std::function<std::shared_ptr<const NetworkProfile>(std::int64_t microBatch)>;

/// Names the fullest IPU under `leanest`, its excess, and changes of the request that were tried and fit.
[[nodiscard]] std::string explainOutOfMemory(const System& system, const PlanRequest& request,
                                             const PipelinePlan& leanest, const ProfileSource& profileAt,
                                             const RunContext& context);

} // namespace accelscope::ipu
