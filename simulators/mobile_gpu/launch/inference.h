#pragma once

#include "core/base/units.h"
#include "simulators/mobile_gpu/kernels/kernel.h"

namespace accelscope::mobile_gpu {

struct LaunchCosts {
    std::int64_t enqueueNs = 0;        ///< on the host, for each kernel
    std::int64_t flushNs = 0;          ///< on the host, for each flush
    std::int64_t flushPerKernelNs = 0; ///< on the host, for each kernel that a flush hands over
    std::int64_t submitNs = 0;         ///< from a flush's return until the GPU can see its batch; it occupies neither
    std::int64_t batchNs = 0;          ///< on the GPU, before each batch
    std::int64_t waitNs = 0;           ///< from the GPU's last kernel until a waiting host goes on
    std::int64_t fixedNs = 0;          ///< the engine's other work, once an inference
    std::int64_t inputCopyNs = 0;
    std::int64_t outputCopyNs = 0;
    double kernelFactor = 1; ///< a kernel's time in a real run, over its profiled time

    [[nodiscard]] std::int64_t perKernelNs() const { return enqueueNs + flushPerKernelNs; }
    /// What every inference pays once, wherever it flushes.
    [[nodiscard]] std::int64_t onceNs() const { return fixedNs + inputCopyNs + submitNs + waitNs + outputCopyNs; }
};

/// All that the timing of one inference depends on, apart from where it flushes. It has at least one kernel.
class Inference {
public:
    Inference(const std::vector<Kernel>& kernels, const LaunchCosts& costs);

    [[nodiscard]] const LaunchCosts& costs() const { return m_costs; }
    [[nodiscard]] std::size_t kernelCount() const { return m_elapsedNs.size() - 1; }
    /// Entry i is the GPU's time for the first i kernels, with the kernel factor.
    [[nodiscard]] const std::vector<std::int64_t>& elapsedNs() const { return m_elapsedNs; }
    [[nodiscard]] std::int64_t kernelNs(std::size_t index) const { return m_elapsedNs[index + 1] - m_elapsedNs[index]; }
    /// This sums all kernels, without the factor.
    [[nodiscard]] std::int64_t profiledNs() const { return m_profiledNs; }

private:
    LaunchCosts m_costs;
    std::vector<std::int64_t> m_elapsedNs{0};
    std::int64_t m_profiledNs = 0;
};

struct FlushSchedule {
    /// How many kernels have been queued at each flush. They rise, and the last is all of them.
    std::vector<std::size_t> points;
    bool blocks = false; ///< the host waits for the GPU after every flush
};

[[nodiscard]] FlushSchedule periodicSchedule(std::size_t kernelCount, std::size_t period);

[[nodiscard]] inline double milliseconds(std::int64_t ns)
{
    return static_cast<double>(ns) / nsPerMs;
}

[[nodiscard]] inline double ratio(std::int64_t aNs, std::int64_t bNs)
{
    return static_cast<double>(aNs) / static_cast<double>(bNs);
}

} // namespace accelscope::mobile_gpu
