#pragma once

#include "core/model/simulator.h"
#include "simulators/systolic/report/measures.h"

namespace accelscope::systolic {

/// What the result's parts are made from.
struct CostedNetwork {
    const Workload& workload;
    const NetworkPlan& plan;
    const Accelerator& accelerator;
    NetworkCost cost;

    [[nodiscard]] Measured measured(const Cost& part) const { return {part, accelerator, cost.areaMm2.total()}; }
};

[[nodiscard]] Result report(const Descriptor& descriptor, const CostedNetwork& run, const RunSpec& spec,
                            RunContext& context);

} // namespace accelscope::systolic
