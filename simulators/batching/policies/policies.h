#pragma once

#include "simulators/batching/engine/policy.h"

namespace accelscope::batching {

[[nodiscard]] std::vector<PolicyKind> builtInPolicies();

} // namespace accelscope::batching
