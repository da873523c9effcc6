#pragma once

#include "core/model/run_context.h"
#include "simulators/shared/array/accelerator.h"
#include "simulators/systolic/network/network_plan.h"

namespace accelscope::systolic {

struct VectorCost {
    std::int64_t layers = 0;
    std::int64_t operations = 0;
    std::int64_t cycles = 0;
    std::int64_t dramBits = 0;

    void add(const VectorCost& other);
};

/// The cost of a compute layer with the vector layers that follow it, or of the whole network.
struct Cost {
    ArrayCost array;
    VectorCost vector;
    ByComponent energyPj;

    /// The vector unit works while the array waits.
    [[nodiscard]] std::int64_t elapsedCycles() const { return checkedAdd(array.totalCycles(), vector.cycles); }
};

struct NetworkCost {
    std::vector<Cost> layers;                ///< one for each array step
    std::vector<VectorCost> vectorOperators; ///< as in the plan
    Cost total;
    ByComponent areaMm2;
};

/// Layers run one after another, and no transfer overlaps another layer's work.
[[nodiscard]] NetworkCost costNetwork(const NetworkPlan& plan, const Accelerator& accelerator,
                                      const RunContext& context);

} // namespace accelscope::systolic
