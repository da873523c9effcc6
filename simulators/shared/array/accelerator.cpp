#include "simulators/shared/array/accelerator.h"

#include "core/base/units.h"

#include <algorithm>
#include <cmath>

namespace accelscope::systolic {
namespace {

double mebibytes(std::int64_t bytes)
{
    return static_cast<double>(bytes) / bytesPerMib;
}

/// A multiplier's energy and area grow with the product of its operands' widths.
double multiplierScale(const ArrayJob& job)
{
    return job.inputBits * job.filterBits / 64.0;
}

} // namespace

std::string_view componentName(Component component)
{
    constexpr std::array<std::string_view, componentCount> names{
        "array", "ifmap SRAM", "filter SRAM", "ofmap SRAM", "vector unit", "dram", "leakage"};
    return names.at(static_cast<std::size_t>(component));
}

void ByComponent::add(const ByComponent& other)
{
    for (std::size_t index = 0; index < componentCount; ++index) {
        values[index] += other.values[index];
    }
}

ByComponent Accelerator::areaMm2(const std::vector<ArrayJob>& jobs) const
{
    double scale = jobs.empty() ? 1 : 0;
    for (const ArrayJob& job : jobs) {
        scale = std::max(scale, multiplierScale(job));
    }
    ByComponent area;
    area[Component::Array] =
        static_cast<double>(design.shape.rows * design.shape.columns) * scale * technology.cellUm2 / 1e6;
    area[Component::IfmapSram] = mebibytes(design.ifmapBytes) * technology.sramMm2PerMib;
    area[Component::FilterSram] = mebibytes(design.filterBytes) * technology.sramMm2PerMib;
    area[Component::OfmapSram] = mebibytes(design.ofmapBytes) * technology.sramMm2PerMib;
    area[Component::VectorUnit] = static_cast<double>(vectorLanes) * technology.laneUm2 / 1e6;
    return area;
}

ByComponent Accelerator::energyPj(const ArrayJob& job, const ArrayCost& cost) const
{
    // An access costs in proportion to the length of its wires, so to the root of the SRAM's size.
    const auto sramPj = [this](std::int64_t sramBytes, std::int64_t arrayWords, std::int64_t dramWords, int bits) {
        const double bytes = (static_cast<double>(arrayWords) + static_cast<double>(dramWords)) * bits / 8;
        return bytes * technology.sramPjPerByte * std::sqrt(mebibytes(sramBytes));
    };
    ByComponent energy;
    energy[Component::Array] = static_cast<double>(cost.macs) * multiplierScale(job) * technology.macPj;
    energy[Component::IfmapSram] = sramPj(design.ifmapBytes, cost.sram.ifmapReads, cost.dram.ifmapReads, job.inputBits);
    energy[Component::FilterSram] =
        sramPj(design.filterBytes, cost.sram.filterReads, cost.dram.filterReads, job.filterBits);
    energy[Component::OfmapSram] = sramPj(design.ofmapBytes, checkedAdd(cost.sram.ofmapWrites, cost.sram.ofmapReads),
                                          cost.dram.ofmapWrites, partialSumBits(job, design));
    energy[Component::Dram] = static_cast<double>(cost.dram.bits) / 8 * technology.dramPjPerByte;
    return energy;
}

} // namespace accelscope::systolic
