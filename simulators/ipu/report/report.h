#pragma once

#include "core/model/result.h"
#include "simulators/ipu/calibration/cost_fit.h"
#include "simulators/ipu/search/planner.h"

namespace accelscope::ipu {

[[nodiscard]] std::vector<Metric> declareMetrics();
[[nodiscard]] std::vector<TableDeclaration> declareTables();

/// Simulates a step of the plan, and adds its metrics, its warnings and the tables `stages` and `time`.
StepTime reportStep(const System& system, const PipelinePlan& plan, Result& result);

/// Adds the peak and the table `memory`. The plan need not fit.
void reportMemory(const System& system, const PipelinePlan& plan, Result& result);

/// Adds the table `measured`, unless there are no rows.
void reportMeasured(const std::vector<CalibrationRow>& rows, Result& result);

/// Adds the fitted costs, the table `measured` and the warnings.
void reportCalibration(const Calibration& calibration, Result& result);

} // namespace accelscope::ipu
