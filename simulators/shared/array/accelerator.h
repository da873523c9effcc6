#pragma once

#include "simulators/shared/array/array_cost.h"
#include "simulators/shared/machine/hardware_parameters.h"

#include <optional>

namespace accelscope::systolic {

/// The user's own constants. Each replaces all that the technology model would count for its part.
struct GivenCosts {
    std::optional<double> macPj;         ///< at 8 x 8 bits, with the cell's registers and wires
    std::optional<double> sramPjPerByte; ///< at 1 MiB, with the wires to and from it
    std::optional<double> vectorPj;
    std::optional<double> standbyMwPerMm2; ///< leakage and clock
    std::optional<double> cellUm2;         ///< at 8 x 8 bits
    std::optional<double> sramMm2PerMib;
    std::optional<double> laneUm2;
};

/// How the operands lie in DRAM. Each group or head has matrices of its own.
enum class Layout {
    RowMajor, ///< inputs and outputs with their channels last, and each filter's weights together
    Tiled,    ///< each tile's words together
};

struct Accelerator {
    ArrayDesign design;               ///< with a DRAM device, its channel has the device's peak rate
    std::optional<Dataflow> dataflow; ///< empty for the best of each layer
    std::optional<double> bytesPerCycle;
    double clockMhz = 0;
    std::int64_t vectorLanes = 0;
    std::int64_t activationRoomBits = -1; ///< for activations that stay on chip; negative if none do
    Dram memory;
    Layout layout = Layout::RowMajor;
    double nodeNm = 45;
    NumberFormat format = NumberFormat::Integer;
    GivenCosts given;
    CostFactors factors;

    [[nodiscard]] double milliseconds(std::int64_t cycles) const
    {
        return static_cast<double>(cycles) / (clockMhz * 1e3);
    }
    /// Without a dataflow, it takes the one with the fewest total cycles, and then the least DRAM traffic. Several
    /// arrays share the job in the cheapest way by the same rule; the cycles and the tiling are then the first array's.
    [[nodiscard]] ArrayCost cost(const ArrayJob& job, OnChip onChip) const;
};

} // namespace accelscope::systolic
