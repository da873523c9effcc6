#pragma once

#include "core/model/simulator.h"
#include "simulators/serving/engine/policy.h"

namespace accelscope::serving {

[[nodiscard]] std::unique_ptr<Simulator> makeSimulator();
/// With other policies than the built-in ones.
[[nodiscard]] std::unique_ptr<Simulator> makeSimulator(std::vector<PolicyKind> policies);

} // namespace accelscope::serving
