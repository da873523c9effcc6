#pragma once

#include "app/measure/flush/compute_device.h"

#include <iosfwd>

namespace accelscope::measure {

struct SweepOptions {
    int kernels = 64;
    /// Short kernels leave the host as the limit, and long ones the GPU. It takes both to tell their costs apart.
    std::vector<double> kernelUs{10, 200};
    std::vector<int> periods; ///< if empty: 1, 2, 3, 4, 6, 8, 12, ... and `kernels`
    int repeats = 31;
};

/// Writes the CSV that mobile-gpu's `calibration` reads: a row for each length of kernel and each period.
void writeFlushSweep(ComputeDevice& device, const SweepOptions& options, std::ostream& csv);

} // namespace accelscope::measure
