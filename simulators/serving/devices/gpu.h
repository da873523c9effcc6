#pragma once

#include "simulators/serving/devices/device.h"
#include "simulators/serving/devices/model.h"

namespace accelscope::serving {

/// A constant that is fitted to measurements: a share of a datasheet's rate, or a time.
struct GpuConstant {
    const char* name;
    const char* label;
    const char* unit; ///< empty for a share
    const char* help;
    double usual; ///< where a fit starts, and what it leans to where the measurements say nothing
};

inline constexpr std::array<GpuConstant, 9> gpuConstants{
    {{"memory_efficiency", "Memory efficiency", "", "The share of the bandwidth that weights and cache get.", 0.85},
     {"compute_efficiency", "Compute efficiency", "", "The share of the peak that products reach.", 0.6},
     {"expert_memory_efficiency", "Experts' memory efficiency", "", "The same for the weights of routed experts.", 0.8},
     {"expert_compute_efficiency", "Experts' compute efficiency", "", "The same for routed experts' products.", 0.4},
     {"layer_us", "Time for a layer", "us", "Launches and small kernels, whatever the batch.", 50},
     {"all_reduce_us", "Time for an all-reduce", "us", "Besides its bytes. A layer has two.", 10},
     {"sequence_us", "Time for a sequence", "us", "Scheduling and sampling, in each step.", 10},
     {"request_ms", "Time for a request", "ms", "Outside the steps, before the scheduler sees it.", 10},
     {"prompt_token_us", "Time for a prompt's token", "us", "Outside the steps, as for tokenising.", 2}}};

using GpuTuning = std::array<double, gpuConstants.size()>;

struct GpuSheet {
    double memoryBytes = 0;
    double bytesPerNs = 0;
    double tflops = 0;
    double tflops8Bit = 0;
    double linkBytesPerNs = 0;
    double watts = 0;
    double idleShare = 0; ///< of that power
    double busyShare = 0;
    GpuTuning tuning{};
};

/// Those that a GPU's preset sets, but for `link_gb_per_s`.
[[nodiscard]] std::vector<Parameter> gpuParameters();
[[nodiscard]] GpuSheet gpuSheetOf(const RunSpec& spec);

/// A roofline for each part of a step.
[[nodiscard]] std::unique_ptr<Device> makeGpu(const GpuSheet& sheet, const Placement& placement);

} // namespace accelscope::serving
