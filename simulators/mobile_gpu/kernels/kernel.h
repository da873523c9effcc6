#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace accelscope::mobile_gpu {

constexpr std::size_t maxKernels = 50'000;
/// All kernels together, or any one cost, may take about 28 hours. No sum or multiple in the model can then overflow.
constexpr double maxTimeNs = 1e14;

struct Kernel {
    std::string name;
    std::int64_t timeNs = 0;     ///< as a profiler reports it
    bool endsLayer = true;       ///< false for all but the last kernel of a layer that the engine splits
    std::int64_t workGroups = 0; ///< 0 if unknown
    /// The first kernel of a layer has the bytes of the layer's operands, before any cache.
    double readBytes = 0;
    double writtenBytes = 0;
};

/// One inference as the engine launches it.
struct KernelList {
    std::vector<Kernel> kernels;
    std::int64_t inputBytes = 0;
    std::int64_t outputBytes = 0;
    /// The operands of the layers that launch kernels, before any cache. A profile does not tell them.
    std::optional<double> kernelReadBytes;
    std::optional<double> kernelWrittenBytes;
    std::vector<std::string> warnings;
};

} // namespace accelscope::mobile_gpu
