#pragma once

#include "simulators/serving/analysis/calibration.h"
#include "simulators/serving/analysis/capacity.h"
#include "simulators/serving/report/timeline_recorder.h"

namespace accelscope::serving {

struct Findings {
    const Deployment& deployment;
    const Requests& requests;
    bool playsTrace = false;
    const Outcome& outcome;
    Targets targets;
    std::optional<HighestLoad> highest;
    bool usesDevice = true; ///< false if steps have a fixed time
    bool isSized = false;   ///< whether it has the fewest replicas that meet the targets
};

struct Calibration {
    struct Row {
        std::size_t line = 0;
        MeanTimes measured{};
        MeanTimes predicted{};
    };

    GpuTuning tuning{};
    std::vector<Row> rows;
};

/// Adds the metrics and tables.
[[nodiscard]] Descriptor withResults(Descriptor descriptor);

/// The device has counted the run's work.
[[nodiscard]] Result report(const Findings& findings, Device& device);
void addCalibration(const Calibration& calibration, Result& result);

/// Of a mean server. They add up to the run's duration.
[[nodiscard]] std::vector<TimeCause> timeCauses(const Findings& findings, const Device& device);
/// With the device, the queue, the batch, the cache and the links.
[[nodiscard]] Ledger ledgerOf(const Findings& findings, Device& device);
/// `timeline` may be null.
void addMachineDetails(const Findings& findings, const Device& device, const TimelineRecorder* timeline,
                       Result& result);

} // namespace accelscope::serving
