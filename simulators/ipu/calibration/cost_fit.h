#pragma once

#include "core/model/run_context.h"
#include "simulators/ipu/calibration/measured_runs.h"
#include "simulators/ipu/model/hardware.h"

namespace accelscope::ipu {

/// A measured run beside the model's answer for the same set-up.
struct CalibrationRow {
    MeasuredRun run;
    double peakShare = 0; ///< as measured
    std::optional<double> predictedPerS;
    std::optional<double> leftOutPerS; ///< predicted by a fit to the other rows
};

struct Calibration {
    FittedCosts costs;
    std::vector<CalibrationRow> rows;
    std::vector<std::string> warnings;
};

/// Least squares on the relative error of each row's step time. A row is simulated as it was set up, on its chip's
/// preset and with the best split; Rows that cannot
/// tell the two costs apart fit the efficiency alone. Throws InputError for a row that cannot be set up.
[[nodiscard]] Calibration fitCosts(const MeasuredRuns& measured, const Target& target, RunContext& context);

} // namespace accelscope::ipu
