#pragma once

#include "simulators/ipu/search/planner.h"

#include <memory>

namespace accelscope::ipu {

/// The run's network at another micro-batch.
using ProfileSource = std::function<std::shared_ptr<const NetworkProfile>(std::int64_t microBatch)>;

/// For a request that does not fit: its fullest IPU under `leanest`, the excess, and changes that were tried and fit.
[[nodiscard]] std::string explainExcess(const System& system, const Request& request, const Plan& leanest,
                                        const ProfileSource& profileAt, const RunContext& context);

} // namespace accelscope::ipu
