#pragma once

#include "simulators/serving/analysis/calibration.h"

// The published runs of the reference data, as measurements for the product's own fit.
namespace accelscope::testing {

using ServingRuns = std::vector<serving::Measurement>;

/// In the order of serving::MeanTimes.
enum class ServingTime { FirstToken, LaterToken, Whole };

/// `table` is "closed-loop" or "static-batch". An empty `model` stands for all.
[[nodiscard]] ServingRuns publishedRuns(const std::string& table, const std::string& device, const std::string& engine,
                                        const std::string& model = "");
/// One run for each replay on that device, with its three means.
[[nodiscard]] ServingRuns replayedRuns(const std::string& device);
/// What the device's preset is fitted to: its latest runs of vLLM. Empty if there are none.
[[nodiscard]] ServingRuns runsOfPreset(const std::string& device);

[[nodiscard]] serving::GpuSheet presetSheet(const std::string& device);
/// The fit starts from the usual constants, so it learns nothing from the preset.
[[nodiscard]] serving::GpuSheet sheetFittedTo(const ServingRuns& runs, const std::string& device);

/// The sizes of the relative errors, in per cent.
[[nodiscard]] std::vector<double> servingErrors(const ServingRuns& runs, const serving::GpuSheet& sheet,
                                                ServingTime time);

using ServingErrors = std::array<std::vector<double>, 3>; ///< by ServingTime
/// Predicts each group of runs from a fit to the others.
[[nodiscard]] ServingErrors leftOutServingErrors(const ServingRuns& runs, const std::string& device,
                                                 std::string (*groupOf)(const serving::Measurement&));
[[nodiscard]] std::string byGpuCount(const serving::Measurement& run);
[[nodiscard]] std::string byModel(const serving::Measurement& run);

} // namespace accelscope::testing
