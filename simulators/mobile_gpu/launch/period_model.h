#pragma once

#include "simulators/mobile_gpu/launch/inference.h"

#include <algorithm>

// This is the closed form of the model that simulation.h plays. With m batches, the GPU last idles before some
// batch j. Until then the host is the limit, and from then on the GPU, so
//
//     latency = once + max over j of [ perKernel x (kernels up to the end of batch j) + flush x j
//                                      + batch x (m - j + 1) + (time of the kernels from the start of batch j) ]
namespace accelscope::mobile_gpu {

/// The costs that the longest path depends on: whole nanoseconds for results, and real numbers for fitting.
template <typename Time>
struct PathCosts {
    Time perKernel{};
    Time flush{};
    Time batch{};
    Time kernelFactor{1};
};

/// How often the longest path pays each cost.
struct CriticalPath {
    std::int64_t kernelsQueued = 0;
    std::int64_t flushes = 0;
    std::int64_t batches = 0;
    std::int64_t gpuNs = 0;

    template <typename Time>
    [[nodiscard]] Time length(const PathCosts<Time>& costs) const
    {
        return costs.perKernel * static_cast<Time>(kernelsQueued) + costs.flush * static_cast<Time>(flushes) +
               costs.batch * static_cast<Time>(batches) + costs.kernelFactor * static_cast<Time>(gpuNs);
    }
};

/// `elapsedNs` is as in Inference. Takes one step a batch.
template <typename Time>
[[nodiscard]] CriticalPath criticalPath(const std::vector<std::int64_t>& elapsedNs, const PathCosts<Time>& costs,
                                        std::size_t period)
{
    const std::size_t count = elapsedNs.size() - 1;
    CriticalPath path{.batches = static_cast<std::int64_t>((count + period - 1) / period) + 1};
    CriticalPath longest;
    Time longestLength{-1};
    for (std::size_t first = 0; first < count; first += period) {
        path = {static_cast<std::int64_t>(std::min(first + period, count)), path.flushes + 1, path.batches - 1,
                elapsedNs.back() - elapsedNs[first]};
        if (const Time length = path.length(costs); length > longestLength) {
            longest = path;
            longestLength = length;
        }
    }
    return longest;
}

/// The predicted latency of every period from 1 to the number of kernels, in O(n log n) for all.
class PeriodCurve {
public:
    explicit PeriodCurve(const Inference& inference);

    /// A period above the number of kernels flushes only at the end.
    [[nodiscard]] std::int64_t latencyNs(std::size_t period) const
    {
        return m_latenciesNs[std::min(period, m_latenciesNs.size()) - 1];
    }
    /// Of equals, the one that flushes least wins.
    [[nodiscard]] std::size_t bestPeriod() const { return m_best; }
    /// Returns the share by which a period is slower than the best.
    [[nodiscard]] double loss(std::size_t period) const;
    [[nodiscard]] double worstLoss() const;
    /// The first and last of the unbroken run of periods around the best that lose at most 1%.
    [[nodiscard]] std::pair<std::size_t, std::size_t> goodPeriods() const;
    [[nodiscard]] std::size_t longestPeriod() const { return m_latenciesNs.size(); }

    static constexpr double goodLoss = 0.01;

private:
    std::vector<std::int64_t> m_latenciesNs;
    std::size_t m_best = 1;
};

} // namespace accelscope::mobile_gpu
