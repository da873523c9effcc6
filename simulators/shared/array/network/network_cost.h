#pragma once

#include "core/model/run_context.h"
#include "simulators/shared/array/chip.h"
#include "simulators/shared/array/network/network_plan.h"

namespace accelscope::systolic {

struct VectorCost {
    std::int64_t layers = 0;
    std::int64_t operations = 0;
    std::int64_t cycles = 0;
    std::int64_t transferCycles = 0; ///< in which DRAM is busy
    std::int64_t dramBits = 0;
    std::int64_t writtenBits = 0; ///< of those
    std::int64_t onChipBits = 0;  ///< of the operands that do not come from DRAM

    void add(const VectorCost& other);
};

/// The cost of a compute layer with the vector layers that follow it, or of the whole network.
struct Cost {
    ArrayCost array;
    VectorCost vector;
    Traffic traffic; ///< of the array
    ByComponent energyPj;

    /// The vector unit works while the array waits.
    [[nodiscard]] std::int64_t elapsedCycles() const { return checkedAdd(array.totalCycles(), vector.cycles); }
    [[nodiscard]] std::int64_t dramCycles() const { return checkedAdd(array.transferCycles, vector.transferCycles); }
};

struct NetworkCost {
    Chip chip;
    std::vector<Cost> layers;                ///< one for each array step
    std::vector<VectorCost> vectorOperators; ///< as in the plan
    Cost total;
};

/// Layers run one after another, and no transfer overlaps another layer's work. The accelerator must outlive the cost.
[[nodiscard]] NetworkCost costNetwork(const NetworkPlan& plan, const Accelerator& accelerator,
                                      const RunContext& context);

} // namespace accelscope::systolic
