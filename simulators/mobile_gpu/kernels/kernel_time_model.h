#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace accelscope::mobile_gpu {

/// Kernels of one class run the same code, so one formula times them.
enum class KernelClass { Conv, Pointwise, Winograd, Grouped, Depthwise, Dense, Pool, Reduce, Concat };
constexpr std::array<std::string_view, 9> kernelClassNames{"conv",  "pointwise", "winograd", "grouped", "depthwise",
                                                           "dense", "pool",      "reduce",   "concat"};

/// A kernel's time is a sum of these terms, each a count of KernelWork times a fitted cost in nanoseconds.
constexpr std::array<std::string_view, 6> termNames{"launch",     "mac",         "step",
                                                    "input_byte", "output_byte", "weight_byte"};
using Terms = std::array<double, termNames.size()>;

struct KernelWork {
    KernelClass kernelClass = KernelClass::Pool;
    double macs = 0;  ///< in 16-bit equivalents, with channels rounded up to the four of a texel
    double steps = 0; ///< the length of one work item's loop, which bounds a kernel too small to fill the GPU
    double inputBytes = 0;
    double outputBytes = 0;
    double weightBytes = 0;

    [[nodiscard]] Terms terms() const { return {1, macs, steps, inputBytes, outputBytes, weightBytes}; }
};

struct GpuSpeed {
    double compute = 1; ///< relative to the GPU that was measured
    double memory = 1;  ///< likewise
    /// No kernel is faster than reading its weights at this rate, which keeps layers far larger than the measured ones
    /// within physics.
    double bandwidthGbs = 1e9;
};

struct KernelTimeModel {
    /// Each class has its costs. Only Winograd may be absent, for a GPU on which none was measured.
    std::array<std::optional<Terms>, kernelClassNames.size()> costsNs;

    [[nodiscard]] double timeNs(const KernelWork& work, const GpuSpeed& speed = {}) const;
};

} // namespace accelscope::mobile_gpu
