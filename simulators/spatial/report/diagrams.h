#pragma once

#include "core/model/details.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/search/search_space.h"

// Pictures of one layer's valid schedule.
namespace accelscope::spatial {

/// The loops, coloured by level. Each offers the valid edits that set `schedule.LAYER`, labelled with their effect,
/// and with whether they leave the space that a search and its proof cover.
[[nodiscard]] Diagram loopNestDiagram(const std::string& layer, const ScheduledProblem& subject,
                                      const SearchSpace& space, bool hasLinks);

/// Each buffer's occupancy, and each tensor's traffic in it.
[[nodiscard]] Diagram hierarchyDiagram(const std::string& layer, const ScheduledProblem& subject);

/// The MAC units in use, or if they are too many to draw, the instances of a level above them.
[[nodiscard]] Diagram arrayDiagram(const std::string& layer, const ScheduledProblem& subject);

} // namespace accelscope::spatial
