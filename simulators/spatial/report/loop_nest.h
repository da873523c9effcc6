#pragma once

#include "core/model/schedule_details.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/search/search_space.h"

namespace accelscope::spatial {

struct EditRules {
    bool hasLinks = false;
    bool hasRemainders = false; ///< a loop may be split by a factor that does not divide it
};

/// Gives the picture's data for a valid schedule, without edits.
[[nodiscard]] LoopNest loopNestOf(const ScheduledProblem& subject);

/// Adds to that nest each move of a loop and each change of what a level keeps, with its cost, and with whether it
/// leaves the space that a search and its proof cover. Where a whole loop does not fit, its largest factor that does
/// moves.
void offerEdits(LoopNest& nest, const ScheduledProblem& subject, const SearchSpace& space, EditRules rules);

} // namespace accelscope::spatial
