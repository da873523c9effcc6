#pragma once

#include "core/model/run_context.h"
#include "core/model/run_spec.h"
#include "simulators/mobile_gpu/calibration/calibration.h"
#include "simulators/mobile_gpu/kernels/lowering.h"

namespace accelscope::mobile_gpu {

/// A run's parameters and files as the model's own types. Its parts are shared between the runs of a sweep.
struct Setup {
    GpuFamily family = GpuFamily::Mali;
    std::shared_ptr<const KernelList> list;
    std::shared_ptr<const Calibration> calibration; ///< null without one
    LaunchCosts costs;                              ///< after calibration
};

[[nodiscard]] Setup loadSetup(const RunSpec& spec, RunContext& context);

/// Of a run that has a workload.
[[nodiscard]] GpuSpeed gpuSpeed(const RunSpec& spec);

/// As the parameters give them, before any calibration.
[[nodiscard]] LaunchCosts givenCosts(const RunSpec& spec, const KernelList& list);

} // namespace accelscope::mobile_gpu
