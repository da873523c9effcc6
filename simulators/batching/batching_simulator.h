#pragma once

#include "core/model/simulator.h"

namespace accelscope::batching {

struct PolicyKind;

/// Serves requests of varying length on an RNN accelerator, under the built-in policies.
[[nodiscard]] std::unique_ptr<Simulator> makeSimulator();

/// Offers these policies instead. They must include the default, "ebatch".
[[nodiscard]] std::unique_ptr<Simulator> makeSimulator(std::vector<PolicyKind> policies);

} // namespace accelscope::batching
