#pragma once

#include "simulators/spatial/model/architecture.h"
#include "simulators/spatial/model/cost.h"
#include "simulators/spatial/model/schedule.h"

namespace accelscope::spatial {

/// Messages and diagrams about a schedule need all of these.
struct ScheduledProblem {
    const Architecture& architecture;
    const Problem& problem;
    const ProblemNames& names;
    const Schedule& schedule;
    const Cost& cost;

    [[nodiscard]] Mask kept(std::size_t level) const { return schedule[level].kept & problem.tensors(); }
};

/// Names the level, the need, the limit and the remedy for an invalid schedule.
[[nodiscard]] std::string explainViolation(const ScheduledProblem& subject);

/// Warns where a valid schedule gains from a quirk of Timeloop's model that hardware would not share.
[[nodiscard]] std::vector<std::string> explainQuirks(const ScheduledProblem& subject);

/// The list reads as "Weights, Inputs".
[[nodiscard]] std::string tensorList(Mask tensors, const ProblemNames& names = {});

/// Lists the loops of factor 2 or more among `dimensions`, in that order, as in "P8 K2". A last bound that
/// differs follows its factor, as in "P8,5".
[[nodiscard]] std::string loopList(const Extents& factors, const LoopOrder& order, const ProblemNames& names,
                                   Mask dimensions = everyDimension, const Extents* lastBounds = nullptr);

/// Writes "8", or with a shorter last turn "8,5".
[[nodiscard]] std::string boundsText(std::int64_t factor, std::int64_t lastBound);

} // namespace accelscope::spatial
