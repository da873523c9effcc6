#pragma once

#include "core/workload/workload.h"
#include "simulators/mobile_gpu/kernels/kernel.h"
#include "simulators/mobile_gpu/kernels/kernel_time_model.h"

namespace accelscope::mobile_gpu {

/// The kernel times were fitted at this precision.
constexpr int measuredBits = 16;

enum class Engine { TfLite, Acl };
enum class GpuFamily { Adreno, Mali };

struct Target {
    Engine engine = Engine::TfLite;
    GpuFamily family = GpuFamily::Mali;
};

/// The work of a layer's main kernel; for a recurrent layer, that of one step's product.
[[nodiscard]] KernelWork workOf(const Layer& layer, GpuFamily family);

/// A streaming kernel reads and writes so many values, and does little with each. None was measured, so it counts as
/// pooling with a window of one.
[[nodiscard]] KernelWork streamingWork(double valuesRead, double valuesWritten, int bits);

/// The kernels that the engine launches for a network, after fusing and splitting its layers, with predicted times.
/// Throws InputError if there are none, or if they pass maxKernels or maxTimeNs.
[[nodiscard]] KernelList predictKernels(const Workload& workload, const Target& target, const KernelTimeModel& model,
                                        const GpuSpeed& speed = {});

} // namespace accelscope::mobile_gpu
