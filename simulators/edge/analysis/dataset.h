#pragma once

#include "simulators/edge/analysis/latency_fit.h"
#include "simulators/edge/import/measurement_set.h"

namespace accelscope {
class RunContext;
}

namespace accelscope::edge {

struct Series {
    std::vector<std::size_t> measurements; ///< indices into MeasurementSet::measurements
    std::optional<LatencyFit> fit;
};

/// What follows for one measurement from the others.
struct DerivedValues {
    std::optional<double> speedup;       ///< over the same run in FP32
    std::optional<double> threadSpeedup; ///< over the same run on the fewest threads; empty without a second count
    LeftOut leftOut;
};

/// Measurements with all that is derived from them. It depends on neither the workload nor the slice, so the runs of a
/// sweep share it.
struct Dataset {
    MeasurementSet set;
    std::vector<Series> series;         ///< one for each setup
    std::vector<DerivedValues> derived; ///< one for each measurement
};

[[nodiscard]] Dataset analyse(MeasurementSet set, RunContext& context);

/// The fits to ETBench's logs, and its models, without any measurement.
[[nodiscard]] Dataset fittedPresets();

/// The setup without its threads, and without a count of cores in its processor: "CPU 2small" becomes "CPU small".
[[nodiscard]] Setup withoutThreads(Setup setup);

/// Whether the published FP32 accuracy holds for it.
[[nodiscard]] bool isFullPrecision(const Setup& setup);

} // namespace accelscope::edge
