#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_context.h"
#include "simulators/shared/array/accelerator.h"
#include "simulators/shared/array/network/network_plan.h"

namespace accelscope::systolic {

/// What a run's parameters describe.
struct Config {
    Accelerator accelerator;
    std::shared_ptr<const Workload> workload;
    std::shared_ptr<const NetworkPlan> plan;
    std::vector<std::string> warnings; ///< of the workload and the config file
};

[[nodiscard]] std::vector<Parameter> declareParameters();

/// The workload is read and planned once for all the runs of a sweep. Throws InputError for a bad file.
[[nodiscard]] Config configOf(const RunSpec& spec, RunContext& context);

} // namespace accelscope::systolic
