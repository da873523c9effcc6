#pragma once

#include "core/model/details.h"
#include "simulators/spatial/model/diagnosis.h"

// Pictures of one layer's valid schedule.
namespace accelscope::spatial {

/// Each buffer's occupancy, and each tensor's traffic in it.
[[nodiscard]] Diagram hierarchyDiagram(const std::string& layer, const ScheduledProblem& subject);

/// The MAC units in use, or if they are too many to draw, the instances of a level above them.
[[nodiscard]] Diagram arrayDiagram(const std::string& layer, const ScheduledProblem& subject);

} // namespace accelscope::spatial
