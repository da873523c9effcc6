#pragma once

#include "tests/support/simulate.h"

// The measured runs of the reference data's ipu/scaling.csv, used as a person would use them.
namespace accelscope::testing {

struct ScalingRow {
    std::string series;
    std::string chip;
    std::int64_t ipus = 0;
    double samplesPerS = 0;
    Arguments arguments; ///< that reproduce it
    std::string line;    ///< as in the file

    [[nodiscard]] bool isMlperf() const { return series.starts_with("mlperf"); }
};

[[nodiscard]] std::vector<ScalingRow> scalingRows();
/// A calibration file "rows.csv" of these rows.
[[nodiscard]] InputFile scalingFile(const std::vector<ScalingRow>& rows);

/// Predicted over measured throughput, less 1, after a calibration on the other rows of its series alone.
[[nodiscard]] double leftOutError(const ScalingRow& row);
/// The same with the chip's preset.
[[nodiscard]] double presetError(const ScalingRow& row);

/// The lines of resources/presets/ipu/chips.yaml that a fit to the chip's MLPerf rows gives.
[[nodiscard]] std::string refittedPresetLines(const std::string& chip);

} // namespace accelscope::testing
