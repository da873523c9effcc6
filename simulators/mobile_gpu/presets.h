#pragma once

#include "core/model/descriptor.h"
#include "simulators/mobile_gpu/kernels/lowering.h"
#include "simulators/mobile_gpu/launch/flush_plan.h"

// The files under resources/presets/mobile_gpu.
namespace accelscope::mobile_gpu {

/// What was fitted to the measurements of TensorFlow Lite on one GPU.
struct FittedGpu {
    std::string name;
    double kernelFactor = 1;
    double fixedUs = 0;
    std::string latencySource; ///< of those two, with their left-out error
    KernelTimeModel kernelTimes;
    std::string kernelTimesSource;
};

constexpr std::string_view fittedResource = "presets/mobile_gpu/fitted.yaml";

/// The one GPU of that family that was measured.
[[nodiscard]] const FittedGpu& fittedGpu(GpuFamily family);
[[nodiscard]] GpuFamily familyNamed(std::string_view name);

/// Each also picks its own host costs for either engine.
[[nodiscard]] std::vector<Choice> gpuChoices();
/// The costs of "tflite" or "acl" on each GPU.
[[nodiscard]] std::vector<Choice> hostCostChoices(std::string_view engine);

[[nodiscard]] const std::vector<FlushRule>& flushRules(GpuFamily family);
/// The rules' names, labels and sources, as values of `period`.
[[nodiscard]] std::vector<Choice> flushRuleChoices();

} // namespace accelscope::mobile_gpu
