#include "simulators/mobile_gpu/launch/period_model.h"

#include <algorithm>

namespace accelscope::mobile_gpu {

PeriodCurve::PeriodCurve(const Inference& inference)
{
    const LaunchCosts& launch = inference.costs();
    const PathCosts<std::int64_t> costs{launch.perKernelNs(), launch.flushNs, launch.batchNs};
    for (std::size_t period = 1; period <= inference.kernelCount(); ++period) {
        m_latenciesNs.push_back(launch.onceNs() + criticalPath(inference.elapsedNs(), costs, period).length(costs));
        if (latencyNs(period) <= latencyNs(m_best)) {
            m_best = period;
        }
    }
}

double PeriodCurve::loss(std::size_t period) const
{
    const std::int64_t bestNs = latencyNs(m_best);
    return static_cast<double>(latencyNs(period) - bestNs) / static_cast<double>(std::max<std::int64_t>(bestNs, 1));
}

double PeriodCurve::worstLoss() const
{
    const auto worst = std::max_element(m_latenciesNs.begin(), m_latenciesNs.end());
    return loss(static_cast<std::size_t>(worst - m_latenciesNs.begin()) + 1);
}

std::pair<std::size_t, std::size_t> PeriodCurve::goodPeriods() const
{
    std::size_t first = m_best;
    while (first > 1 && loss(first - 1) <= goodLoss) {
        --first;
    }
    std::size_t last = m_best;
    while (last < longestPeriod() && loss(last + 1) <= goodLoss) {
        ++last;
    }
    return {first, last};
}

} // namespace accelscope::mobile_gpu
