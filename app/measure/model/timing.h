#pragma once

#include "app/measure/model/inference_engine.h"
#include "app/measure/model/power_meter.h"

namespace accelscope::measure {

struct TimingOptions {
    double warmUpSeconds = 1;
    double seconds = 3;
    std::size_t runs = 0; ///< above 0, it replaces `seconds`
};

struct Timing {
    std::size_t runs = 0;
    double minMs = 0;
    double medianMs = 0; ///< element n / 2 of the sorted times, as in ETBench
    double meanMs = 0;
    double maxMs = 0;
    std::optional<double> powerW; ///< with what the device draws when idle
};

/// Runs at least once to warm up, and at least five times unless `runs` says otherwise. The meter may be null.
[[nodiscard]] Timing timeSession(Session& session, const TimingOptions& options, PowerMeter* meter);

/// Sleeps for that long.
[[nodiscard]] std::optional<double> measureIdleW(PowerMeter& meter, double seconds);

} // namespace accelscope::measure
