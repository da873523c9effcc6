#pragma once

#include "core/model/details.h"
#include "simulators/ipu/search/planner.h"

namespace accelscope::ipu {

/// One step of one replica, with a track for each IPU. Past about `maxSpans`, it is cut at the end of a slot.
[[nodiscard]] Timeline stepTimeline(const System& system, const PipelinePlan& plan, const StepTime& step,
                                    std::int64_t maxSpans);

} // namespace accelscope::ipu
