#pragma once

#include "simulators/mobile_gpu/calibration/sweep.h"

#include <array>
#include <functional>

namespace accelscope::mobile_gpu {

/// All that a sweep can show. The costs within PerKernel, and those within Once, act alike on every latency.
enum Unknown : std::size_t { PerKernel, Flush, Batch, Once, Factor };
constexpr std::size_t unknownCount = 5;
/// All but the kernel factor are in nanoseconds.
using Unknowns = std::array<double, unknownCount>;

struct SweepFit {
    Unknowns best{};
    /// Each unknown has a fit at each of the two ends of its 95% interval, with the others fitted again.
    std::array<Unknowns, unknownCount> lowest{};
    std::array<Unknowns, unknownCount> highest{};
    /// A sweep of one network seldom tells the kernel factor from the fixed cost, so the factor keeps its given value
    /// unless the data reject that.
    bool fitsFactor = false;
    double error = 0; ///< the root mean square of the relative residuals
};

[[nodiscard]] double fittedLatencyNs(const SweepSeries& series, std::size_t period, const Unknowns& unknowns);

/// Least squares on relative error. Of fits that are equally good, it takes the nearest to `given`. `checkpoint` is
/// called often, and may throw.
[[nodiscard]] SweepFit fitSweep(const Sweep& sweep, const Unknowns& given, const std::function<void()>& checkpoint);

} // namespace accelscope::mobile_gpu
