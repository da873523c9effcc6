#pragma once

#include "simulators/serving/serving_config.h"

namespace accelscope::serving {

/// Means in milliseconds: to the first token, for each later one, and to a request's end. 0 if it was not measured.
using MeanTimes = std::array<double, 3>;

struct Measurement {
    std::size_t line = 0;
    Deployment deployment; ///< fitted into memory
    Requests requests;
    MeanTimes measured{};
    bool isThisRun = false; ///< its row describes no load
};

struct Measurements {
    std::vector<Measurement> runs;
    std::vector<std::string> warnings;
};

/// Reads the rows of `calibration` that are of this run's device and engine. A row with a load of its own is a run of
/// vLLM with its defaults; any other is of `deployment` and `requests`. Throws InputError for a bad file.
[[nodiscard]] Measurements readMeasurements(const RunSpec& spec, const Deployment& deployment, const Requests& requests,
                                            RunContext& context);

[[nodiscard]] MeanTimes predict(const Measurement& run, const GpuSheet& sheet, const RunContext& context);

/// Minimises the relative errors, by Gauss-Newton steps from the sheet's constants, to which it leans where the runs
/// say nothing. Large errors count linearly.
[[nodiscard]] GpuTuning fitGpu(const std::vector<Measurement>& runs, GpuSheet sheet, RunContext& context);

} // namespace accelscope::serving
