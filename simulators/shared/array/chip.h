#pragma once

#include "core/base/collections.h"
#include "simulators/shared/array/accelerator.h"

namespace accelscope::systolic {

/// The parts that energy and area are split by.
enum class Component { Array, IfmapSram, FilterSram, OfmapSram, VectorUnit, Dram, Leakage, Clock, Wires };
constexpr std::size_t componentCount = 9;
inline constexpr std::array sramComponents{Component::IfmapSram, Component::FilterSram, Component::OfmapSram};

[[nodiscard]] std::string_view componentName(Component component);

struct ByComponent {
    std::array<double, componentCount> values{};

    [[nodiscard]] double& operator[](Component component) { return values[static_cast<std::size_t>(component)]; }
    [[nodiscard]] double operator[](Component component) const { return values[static_cast<std::size_t>(component)]; }
    [[nodiscard]] double total() const { return sumOf<double>(values); }
    void add(const ByComponent& other);
};

/// The bytes that a layer, or a network, moves between the parts.
struct Traffic {
    double inputsToArray = 0;
    double filtersToArray = 0;
    double sumsToArray = 0;
    double sumsFromArray = 0;
    double keptOutputs = 0; ///< from the output SRAM to the input SRAM
    DramBytes dram;

    void add(const Traffic& other);
};

[[nodiscard]] Traffic trafficOf(const ArrayJob& job, const ArrayDesign& design, const ArrayCost& cost, OnChip onChip);

/// The accelerator as built: what its parts cost at its node, with cells and SRAMs as wide as the jobs' widest words.
class Chip {
public:
    struct Buffer {
        std::int64_t bytes = 0;
        std::int64_t widthBits = 0; ///< a word for each row or column that it feeds
        SramCost cost;
        double readPjPerByte = 0;
        double writePjPerByte = 0;
    };

    /// The accelerator must outlive it.
    Chip(const Accelerator& accelerator, const std::vector<ArrayJob>& jobs);

    [[nodiscard]] const Buffer& buffer(Component sram) const
    {
        return m_buffers.at(static_cast<std::size_t>(sram) - 1);
    }
    [[nodiscard]] const ByComponent& areaMm2() const { return m_areaMm2; }
    [[nodiscard]] const ByComponent& leakageMw() const { return m_leakageMw; }

    /// Of the array's own work.
    [[nodiscard]] ByComponent energyPj(const ArrayJob& job, const ArrayCost& cost, const Traffic& traffic) const;
    /// Adds the energy of the vector unit's work.
    void addVectorWork(ByComponent& energyPj, std::int64_t operations, std::int64_t dramBits) const;
    /// Adds the leakage and the clock.
    void addStandby(ByComponent& energyPj, std::int64_t cycles) const;

private:
    [[nodiscard]] Mac macOf(const ArrayJob& job) const;
    [[nodiscard]] LogicCost cellOf(const Mac& mac) const;
    void buildBuffer(Component sram, std::int64_t bytes, std::int64_t widthBits);

    const Accelerator& m_accelerator;
    Process m_process;
    Mac m_widest;
    LogicCost m_widestCell;
    std::array<Buffer, 3> m_buffers;
    ByComponent m_areaMm2;
    ByComponent m_leakageMw;
    double m_vectorPj = 0;
    double m_clockPjPerCycle = 0;
    double m_hopPjPerBit = 0;   ///< from a cell to its neighbour
    double m_feedPjPerByte = 0; ///< between an SRAM and the array
    double m_edgePjPerByte = 0; ///< between the chip's edge and an SRAM or the vector unit
};

} // namespace accelscope::systolic
