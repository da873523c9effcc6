#pragma once

#include "core/model/details.h"
#include "simulators/shared/array/network/network_cost.h"

namespace accelscope::systolic {

/// The compute, bandwidth and access reports with the columns of SCALE-Sim 3, for scripts written against them. The
/// cycles at which each operand starts and stops are not modelled, so those cells are empty.
[[nodiscard]] std::vector<OutputFile> scaleSimReports(const NetworkPlan& plan, const NetworkCost& cost,
                                                      const ArrayDesign& design);

} // namespace accelscope::systolic
