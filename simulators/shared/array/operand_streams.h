#pragma once

#include "simulators/shared/array/accelerator.h"

namespace accelscope::systolic {

/// What the layer asks of DRAM: inputs, filters and outputs in the order of their tiles, and the partial sums that
/// spill, which are contiguous.
[[nodiscard]] std::array<dram::Stream, 5> operandStreams(const ArrayJob& job, const Accelerator& accelerator,
                                                         const ArrayCost& cost);

} // namespace accelscope::systolic
