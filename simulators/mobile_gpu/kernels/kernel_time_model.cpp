#include "simulators/mobile_gpu/kernels/kernel_time_model.h"

#include <algorithm>

namespace accelscope::mobile_gpu {

double KernelTimeModel::timeNs(const KernelWork& work, const GpuSpeed& speed) const
{
    const std::optional<Terms>& costs = costsNs[static_cast<std::size_t>(work.kernelClass)];
    if (!costs && work.kernelClass == KernelClass::Winograd) {
        // Estimated: Winograd does a quarter of the multiplications, and its transforms take back part of that.
        constexpr double shareOfDirect = 0.6;
        KernelWork direct = work;
        direct.kernelClass = KernelClass::Conv;
        return shareOfDirect * timeNs(direct, speed);
    }
    // More arithmetic units shorten neither a launch nor one work item's loop.
    const Terms speedOfTerm{1, speed.compute, 1, speed.memory, speed.memory, speed.memory};
    const Terms counts = work.terms();
    double ns = 0;
    for (std::size_t term = 0; term < counts.size(); ++term) {
        ns += counts[term] * costs.value()[term] / speedOfTerm[term];
    }
    return std::max(ns, work.weightBytes / speed.bandwidthGbs);
}

} // namespace accelscope::mobile_gpu
