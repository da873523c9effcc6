#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_context.h"
#include "simulators/mobile_gpu/calibration/calibration.h"
#include "simulators/mobile_gpu/kernels/lowering.h"
#include "simulators/mobile_gpu/launch/flush_plan.h"

namespace accelscope::mobile_gpu {

/// A run flushes at the user's own points, with a fixed period, or as the alternative of that name does.
using FlushChoice = std::variant<std::vector<std::int64_t>, std::int64_t, std::string>;

/// A run's parameters and files as the model's own types. Its parts are shared between the runs of a sweep.
struct Config {
    std::shared_ptr<const KernelList> list;
    std::shared_ptr<const Calibration> calibration; ///< null without one
    LaunchCosts costs;                              ///< after calibration
    std::vector<CostScenario> scenarios;
    std::vector<FlushRule> rules;
    std::string engine; ///< it names one of the rules
    FlushChoice flushing;
    std::size_t maxSpans = 0;
};

[[nodiscard]] std::vector<Parameter> declareParameters();
[[nodiscard]] Config configOf(const RunSpec& spec, RunContext& context);

/// The run must have a workload, not a profile.
[[nodiscard]] GpuSpeed gpuSpeed(const RunSpec& spec);

/// Returns the costs as the parameters give them, before any calibration.
[[nodiscard]] LaunchCosts givenCosts(const RunSpec& spec, const KernelList& list);

} // namespace accelscope::mobile_gpu
