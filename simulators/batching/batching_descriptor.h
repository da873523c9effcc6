#pragma once

#include "simulators/batching/engine/policy.h"

namespace accelscope::batching {

[[nodiscard]] Descriptor makeDescriptor(const std::vector<PolicyKind>& policies);
[[nodiscard]] std::vector<Parameter> declareParameters(const std::vector<PolicyKind>& policies);

} // namespace accelscope::batching
