#pragma once

#include "simulators/spatial/model/constraints.h"
#include "simulators/spatial/timeloop/directives.h"

namespace accelscope::spatial {

/// Reads every section of a document that holds constraints, under any of Timeloop's names for one.
[[nodiscard]] std::vector<Directive> readConstraintSections(const YamlNode& root);

/// What the directives ask of one layer. Beyond them, the outermost level keeps every tensor, and a level that only
/// fans out keeps none.
[[nodiscard]] Constraints bindConstraints(const std::vector<Directive>& directives, const Architecture& architecture,
                                          const Problem& problem, const ProblemNames& names);

} // namespace accelscope::spatial
