#pragma once

#include "core/base/collections.h"
#include "simulators/shared/array/array_cost.h"

#include <optional>

namespace accelscope::systolic {

/// The parts that energy and area are split by.
enum class Component { Array, IfmapSram, FilterSram, OfmapSram, VectorUnit, Dram, Leakage };
constexpr std::size_t componentCount = 7;

[[nodiscard]] std::string_view componentName(Component component);

struct ByComponent {
    std::array<double, componentCount> values{};

    [[nodiscard]] double& operator[](Component component) { return values[static_cast<std::size_t>(component)]; }
    [[nodiscard]] double total() const { return sumOf<double>(values); }
    void add(const ByComponent& other);
};

struct Technology {
    double macPj = 0;         ///< at 8 x 8 bits
    double sramPjPerByte = 0; ///< at 1 MiB
    double dramPjPerByte = 0;
    double vectorPj = 0;
    double leakageMwPerMm2 = 0;
    double cellUm2 = 0; ///< at 8 x 8 bits
    double sramMm2PerMib = 0;
    double laneUm2 = 0;
};

struct Accelerator {
    ArrayDesign design;
    std::optional<Dataflow> dataflow; ///< empty for the best of each layer
    std::optional<double> bytesPerCycle;
    double clockMhz = 0;
    std::int64_t vectorLanes = 0;
    std::int64_t activationRoomBits = -1; ///< for activations that stay on chip; negative if none do
    Technology technology;

    [[nodiscard]] double milliseconds(std::int64_t cycles) const
    {
        return static_cast<double>(cycles) / (clockMhz * 1e3);
    }
    /// Cells are as wide as the widest operands of the jobs.
    [[nodiscard]] ByComponent areaMm2(const std::vector<ArrayJob>& jobs) const;
    /// Leakage is not included.
    [[nodiscard]] ByComponent energyPj(const ArrayJob& job, const ArrayCost& cost) const;
};

} // namespace accelscope::systolic
