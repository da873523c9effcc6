#pragma once

#include "simulators/spatial/model/architecture.h"
#include "simulators/spatial/model/schedule.h"

namespace accelscope::spatial {

/// Timeloop wants a decimal point where it expects a real number.
[[nodiscard]] std::string decimal(double value);
[[nodiscard]] std::string commentLines(const std::vector<std::string>& comments);

/// A complete input for timeloop-model v3: architecture with its energies, problem and mapping. Each of `comments`
/// becomes a line at its head.
[[nodiscard]] std::string timeloopInput(const Architecture& architecture, const Problem& problem,
                                        const Schedule& schedule, const std::vector<std::string>& comments = {});

/// The schedule on one line, outermost level first and each level's loops innermost first:
/// {DRAM: {temporal: Q14}, GlobalBuffer: {keep: [Inputs, Outputs], x: P2 C8, y: 'Q6,4'}, ...}
[[nodiscard]] std::string shortForm(const Architecture& architecture, const ProblemNames& names, const Problem& problem,
                                    const Schedule& schedule);
/// Gives one level's entry in the short form.
[[nodiscard]] std::string shortFormOfLevel(const Architecture& architecture, const ProblemNames& names,
                                           const LevelSchedule& level, const LevelSchedule& lastBounds,
                                           std::size_t index);

} // namespace accelscope::spatial
