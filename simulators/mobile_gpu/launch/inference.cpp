#include "simulators/mobile_gpu/launch/inference.h"

#include <cmath>

namespace accelscope::mobile_gpu {

Inference::Inference(const std::vector<Kernel>& kernels, const LaunchCosts& costs) : m_costs(costs)
{
    m_elapsedNs.reserve(kernels.size() + 1);
    for (const Kernel& kernel : kernels) {
        m_profiledNs += kernel.timeNs;
        m_elapsedNs.push_back(m_elapsedNs.back() +
                              std::llround(static_cast<double>(kernel.timeNs) * costs.kernelFactor));
    }
}

FlushSchedule periodicSchedule(std::size_t kernelCount, std::size_t period)
{
    FlushSchedule schedule;
    for (std::size_t point = period; point < kernelCount; point += period) {
        schedule.points.push_back(point);
    }
    schedule.points.push_back(kernelCount);
    return schedule;
}

} // namespace accelscope::mobile_gpu
