#pragma once

#include "core/model/input_file.h"
#include "simulators/mobile_gpu/kernels/kernel.h"

namespace accelscope::mobile_gpu {

constexpr std::size_t maxSweepPoints = 2000;
/// This limits the batches of all points together. The time of a fit grows with it.
constexpr std::size_t maxSweepBatches = 500'000;

/// Latencies measured on one list of kernels.
struct SweepSeries {
    struct Point {
        std::size_t period = 1; ///< at most the number of kernels
        double latencyNs = 0;   ///< the median of its rows
    };

    std::string name;
    std::vector<std::int64_t> elapsedNs; ///< entry i is the profiled time of the first i kernels
    std::vector<Point> points;           ///< by rising period
};

struct Sweep {
    std::vector<SweepSeries> series;
    /// False if the file describes kernels of its own, as those of accelscope-measure do.
    bool isOfNetwork = true;
};

/// Reads a table of `period` and `latency_ms` (or another unit), measured on `kernels` unless it also has the columns
/// `kernels` and `kernel_us`. A period of 0 or "end" flushes only at the end. Throws InputError for a bad file.
[[nodiscard]] Sweep readSweep(const InputFile& file, const std::vector<Kernel>& kernels);

} // namespace accelscope::mobile_gpu
