#pragma once

#include "core/model/descriptor.h"
#include "core/model/result.h"
#include "simulators/spatial/setup/network_plan.h"

#include <span>

namespace accelscope::spatial {

[[nodiscard]] std::vector<TableDeclaration> sparseTables();

/// If the hardware makes use of zeros, adds what they save, and a warning for each oddity of Sparseloop's that counts.
/// `costs` has a valid cost for each task.
void addSparsity(const NetworkPlan& plan, std::span<const Cost> costs, Result& result);

} // namespace accelscope::spatial
