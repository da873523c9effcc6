#pragma once

#include "simulators/mobile_gpu/launch/comparison.h"

namespace accelscope::mobile_gpu {

/// The metrics, tables and warnings of a run that flushes by `schedule`.
[[nodiscard]] Result report(const Setup& setup, const Comparison& comparison, const FlushSchedule& schedule);

/// The planned flush points, as a value of `flush_after` and as code for an engine.
[[nodiscard]] std::vector<OutputFile> planFiles(const Comparison& comparison);

} // namespace accelscope::mobile_gpu
