#pragma once

#include "core/compare/answer/answer.h"

namespace accelscope::answering {

/// Names the best design of a search, or the limit that none meets. The sentence is empty if every run is infeasible.
[[nodiscard]] Answer answerOfSearch(const Comparison& comparison);

} // namespace accelscope::answering
