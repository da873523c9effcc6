#pragma once

#include "simulators/mobile_gpu/launch/inference.h"

#include <functional>

namespace accelscope::mobile_gpu {

/// The flush points of least latency, exactly; of equals, a schedule with the fewest flushes. It takes O(n) memory, and
/// O(n) time for each number of batches that could be best. `checkpoint` is called between those, and may throw.
[[nodiscard]] FlushSchedule planFlushes(const Inference& inference, const std::function<void()>& checkpoint = {});

} // namespace accelscope::mobile_gpu
