#pragma once

#include "core/model/details.h"
#include "core/model/result.h"
#include "simulators/ipu/calibration/cost_fit.h"
#include "simulators/ipu/search/planner.h"

namespace accelscope::ipu {

[[nodiscard]] std::vector<Metric> declareMetrics();
[[nodiscard]] std::vector<TableDeclaration> declareTables();

/// Simulates a step of the plan, and adds its metrics, its warnings and the tables `stages` and `time`.
StepTime reportStep(const System& system, const PipelinePlan& plan, Result& result);

/// Adds the tables `blocks` and `flows`, for that step.
void reportMachine(const System& system, const PipelinePlan& plan, const StepTime& step, Result& result);

/// The same for a plan that does not fit, without any times.
void reportIdleMachine(const System& system, const PipelinePlan& plan, Result& result);

/// Ties each IPU to its track, in a result that has its tables and its timeline. Unless it is to be abridged, it
/// gets the network too.
void addMachineDetails(const System& system, const PipelinePlan& plan, const StepTime& step, bool isAbridged,
                       Result& result);

/// Adds the peak and the table `memory`. The plan need not fit.
void reportMemory(const System& system, const PipelinePlan& plan, Result& result);

/// Adds the table `measured`, unless there are no rows.
void reportMeasured(const std::vector<CalibrationRow>& rows, Result& result);

/// Adds the fitted costs, the table `measured` and the warnings.
void reportCalibration(const Calibration& calibration, Result& result);

/// One step of one replica, with a track for each IPU. Past about `maxSpans`, it is cut at the end of a slot.
[[nodiscard]] Timeline stepTimeline(const System& system, const PipelinePlan& plan, const StepTime& step,
                                    std::int64_t maxSpans);

} // namespace accelscope::ipu
