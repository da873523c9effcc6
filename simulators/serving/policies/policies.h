#pragma once

#include "simulators/serving/engine/policy.h"

namespace accelscope::serving {

/// The first is the default.
[[nodiscard]] std::vector<PolicyKind> builtInPolicies();

/// vLLM's V1 scheduler, on which others build.
[[nodiscard]] PolicyKind continuousPolicy();

} // namespace accelscope::serving
