#pragma once

#include "simulators/spatial/setup/network_plan.h"

namespace accelscope::spatial {

/// The tables `training` and `episode`.
[[nodiscard]] std::vector<TableDeclaration> trainingTables();

/// Adds those tables, and with details the diagram `episode` of each layer, if the scheduler showed its training.
void addTraining(const NetworkPlan& plan, bool wantsDetails, Result& result);

} // namespace accelscope::spatial
