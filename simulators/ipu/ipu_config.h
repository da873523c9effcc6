#pragma once

#include "simulators/ipu/calibration/measured_runs.h"
#include "simulators/ipu/search/planner.h"

namespace accelscope::ipu {

/// A run's parameters and files as the model's own types.
struct Config {
    Target target;
    PlanRequest request;
    Hardware hardware;
    std::optional<FittedCosts> costs;       ///< empty if a calibration is to fit them
    const InputFile* calibration = nullptr; ///< null for the built-in MLPerf rows
    std::string series;
    std::int64_t maxSpans = 0;
    std::vector<std::string> warnings;
};

[[nodiscard]] std::vector<Parameter> declareParameters();
[[nodiscard]] Config configOf(const RunSpec& spec);

} // namespace accelscope::ipu
