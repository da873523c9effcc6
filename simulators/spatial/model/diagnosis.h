#pragma once

#include "simulators/spatial/model/architecture.h"
#include "simulators/spatial/model/cost.h"
#include "simulators/spatial/model/schedule.h"

namespace accelscope::spatial {

/// A schedule with all that it takes to speak of it.
struct ScheduledProblem {
    const Architecture& architecture;
    const Problem& problem;
    const ProblemNames& names;
    const Schedule& schedule;
    const Cost& cost;
};

/// For an invalid schedule: the level, the need, the limit, and what to change.
[[nodiscard]] std::string explainViolation(const ScheduledProblem& subject);

/// For a valid one: why hardware would not give these figures, if it would not.
[[nodiscard]] std::vector<std::string> explainQuirks(const ScheduledProblem& subject);

/// As in "Weights, Inputs".
[[nodiscard]] std::string tensorList(Mask tensors, const ProblemNames& names = {});

/// The loops of factor 2 or more among `dimensions`, in that order, as in "P8 K2".
[[nodiscard]] std::string loopList(const Extents& factors, const LoopOrder& order, const ProblemNames& names,
                                   Mask dimensions = everyDimension);

} // namespace accelscope::spatial
