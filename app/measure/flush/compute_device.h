#pragma once

#include <memory>
#include <string>
#include <vector>

namespace accelscope::measure {

/// A device with one kernel, whose length grows with its `rounds` of arithmetic. Failures throw std::runtime_error.
class ComputeDevice {
public:
    virtual ~ComputeDevice() = default;

    /// The median of `count` kernels' own times, by the device's clock.
    [[nodiscard]] virtual double profileKernelUs(int rounds, int count) = 0;

    /// Queues the kernels, flushes after every `period`, and waits for all. The host times it, with profiling off.
    [[nodiscard]] virtual double runKernelsMs(int rounds, int count, int period) = 0;
};

/// Every OpenCL device, with the GPUs first. If there is none, it throws and says how to get one.
[[nodiscard]] std::vector<std::string> deviceNames();

/// The index is a place in deviceNames().
[[nodiscard]] std::unique_ptr<ComputeDevice> openDevice(std::size_t index);

} // namespace accelscope::measure
