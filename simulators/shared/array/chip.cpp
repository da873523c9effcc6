#include "simulators/shared/array/chip.h"

#include "core/base/units.h"
#include "simulators/shared/machine/vector_unit.h"

#include <algorithm>
#include <cmath>

namespace accelscope::systolic {
namespace {

/// A given energy or area grows with the product of the operands' widths.
double multiplierScale(const Mac& mac)
{
    return mac.weightBits * mac.activationBits / 64.0;
}

double bytesIn(std::int64_t words, int bits)
{
    return static_cast<double>(words) * bits / 8;
}

} // namespace

std::string_view componentName(Component component)
{
    constexpr std::array<std::string_view, componentCount> names{
        "array", "ifmap SRAM", "filter SRAM", "ofmap SRAM", "vector unit", "dram", "leakage", "clock", "wires"};
    return names.at(static_cast<std::size_t>(component));
}

void ByComponent::add(const ByComponent& other)
{
    for (std::size_t index = 0; index < componentCount; ++index) {
        values[index] += other.values[index];
    }
}

void Traffic::add(const Traffic& other)
{
    inputsToArray += other.inputsToArray;
    filtersToArray += other.filtersToArray;
    sumsToArray += other.sumsToArray;
    sumsFromArray += other.sumsFromArray;
    keptOutputs += other.keptOutputs;
    dram.inputs += other.dram.inputs;
    dram.filters += other.dram.filters;
    dram.sumsRead += other.dram.sumsRead;
    dram.written += other.dram.written;
}

Traffic trafficOf(const ArrayJob& job, const ArrayDesign& design, const ArrayCost& cost, OnChip onChip)
{
    const int sumBits = partialSumBits(job, design);
    return {.inputsToArray = bytesIn(cost.sram.ifmapReads, job.inputBits),
            .filtersToArray = bytesIn(cost.sram.filterReads, job.storedFilterBits()),
            .sumsToArray = bytesIn(cost.sram.ofmapReads, sumBits),
            .sumsFromArray = bytesIn(cost.sram.ofmapWrites, sumBits),
            .keptOutputs =
                onChip.output ? static_cast<double>(job.products()) * bytesIn(job.outputWords, job.outputBits) : 0,
            .dram = dramBytes(job, design, cost.dram)};
}

Chip::Chip(const Accelerator& accelerator, const std::vector<ArrayJob>& jobs)
    : m_accelerator(accelerator), m_process(accelerator.nodeNm, accelerator.factors)
{
    const ArrayDesign& design = accelerator.design;
    ArrayJob widest = jobs.empty() ? ArrayJob() : jobs.front();
    for (const ArrayJob& job : jobs) {
        widest.inputBits = std::max(widest.inputBits, job.inputBits);
        widest.filterBits = std::max(widest.filterBits, job.filterBits);
        widest.outputBits = std::max(widest.outputBits, job.outputBits);
    }
    buildBuffer(Component::IfmapSram, design.ifmapBytes, design.arrays * design.shape.rows * widest.inputBits);
    buildBuffer(Component::FilterSram, design.filterBytes, design.arrays * design.shape.columns * widest.filterBits);
    buildBuffer(Component::OfmapSram, design.ofmapBytes,
                design.arrays * design.shape.columns * partialSumBits(widest, design));

    const GivenCosts& given = accelerator.given;
    m_widest = macOf(widest);
    m_widestCell = cellOf(m_widest);
    const double cellUm2 =
        m_widestCell.areaUm2 + m_process.registers(design.overlapsLoading ? widest.filterBits : 0).areaUm2;
    const double placedCellUm2 =
        given.cellUm2 ? *given.cellUm2 * multiplierScale(m_widest) : cellUm2 + Process::wiringUm2(cellUm2);
    const LogicCost lane = vectorLaneCost(m_process);
    const auto cells = static_cast<double>(design.cells());
    const auto lanes = static_cast<double>(accelerator.vectorLanes);
    m_vectorPj = given.vectorPj.value_or(lane.energyPj);
    m_areaMm2[Component::Array] = cells * placedCellUm2 / um2PerMm2;
    m_areaMm2[Component::VectorUnit] =
        lanes * given.laneUm2.value_or(lane.areaUm2 + Process::wiringUm2(lane.areaUm2)) / um2PerMm2;

    if (given.standbyMwPerMm2) {
        std::ranges::transform(m_areaMm2.values, m_leakageMw.values.begin(),
                               [&](double mm2) { return mm2 * *given.standbyMwPerMm2; });
    } else {
        m_leakageMw[Component::Array] = m_process.leakageMw(cells * cellUm2);
        m_leakageMw[Component::VectorUnit] = m_process.leakageMw(lanes * lane.areaUm2);
        m_clockPjPerCycle = m_process.clockPjPerCycle(cells * cellUm2 + lanes * lane.areaUm2);
    }

    // Estimated: cells, the array and the chip are square, and a word crosses half of the array or of the chip.
    m_hopPjPerBit = given.macPj ? 0 : m_process.wirePjPerBit(std::sqrt(placedCellUm2 / um2PerMm2));
    if (!given.sramPjPerByte) {
        m_feedPjPerByte = 8 * m_process.wirePjPerBit(std::sqrt(m_areaMm2[Component::Array]) / 2);
        m_edgePjPerByte = 8 * m_process.wirePjPerBit(std::sqrt(m_areaMm2.total()) / 2);
    }
}

void Chip::buildBuffer(Component sram, std::int64_t bytes, std::int64_t widthBits)
{
    const GivenCosts& given = m_accelerator.given;
    const SramCost cost = m_process.sram(bytes, widthBits);
    const double mebibytes = static_cast<double>(bytes) / bytesPerMib;
    const auto perByte = [&](double wordPj) {
        // A given energy grows with the length of the wires, so with the root of the size.
        return given.sramPjPerByte ? *given.sramPjPerByte * std::sqrt(mebibytes)
                                   : 8 * wordPj / static_cast<double>(widthBits);
    };
    m_buffers.at(static_cast<std::size_t>(sram) - 1) = {bytes, widthBits, cost, perByte(cost.readPj),
                                                        perByte(cost.writePj)};
    m_areaMm2[sram] = given.sramMm2PerMib ? *given.sramMm2PerMib * mebibytes : cost.areaUm2 / um2PerMm2;
    m_leakageMw[sram] = cost.leakageMw;
}

Mac Chip::macOf(const ArrayJob& job) const
{
    // However narrow the stored partial sums are, an integer adder holds a whole product.
    const int productBits = m_accelerator.format == NumberFormat::Integer ? job.filterBits + job.inputBits
                                                                          : std::max(job.filterBits, job.inputBits);
    return {job.filterBits, job.inputBits, std::max(partialSumBits(job, m_accelerator.design), productBits),
            m_accelerator.format};
}

LogicCost Chip::cellOf(const Mac& mac) const
{
    return m_process.mac(mac) + m_process.registers(mac.weightBits + mac.activationBits + mac.sumBits);
}

ByComponent Chip::energyPj(const ArrayJob& job, const ArrayCost& cost, const Traffic& traffic) const
{
    const Mac mac = macOf(job);
    const auto macs = static_cast<double>(cost.macs);
    const std::optional<double>& givenMacPj = m_accelerator.given.macPj;
    ByComponent energy;
    energy[Component::Array] = macs * (givenMacPj ? *givenMacPj * multiplierScale(mac)
                                                  : (mac == m_widest ? m_widestCell : cellOf(mac)).energyPj);

    const auto access = [&](Component sram, double readBytes, double writtenBytes) {
        energy[sram] = readBytes * buffer(sram).readPjPerByte + writtenBytes * buffer(sram).writePjPerByte;
    };
    // Results leave the output SRAM as wide as partial sums. A sum that comes back from DRAM is added on the way.
    const int sumBits = partialSumBits(job, m_accelerator.design);
    const double sumsOut = bytesIn(cost.dram.ofmapWrites, sumBits) + traffic.keptOutputs * sumBits / job.outputBits;
    access(Component::IfmapSram, traffic.inputsToArray, traffic.dram.inputs + traffic.keptOutputs);
    access(Component::FilterSram, traffic.filtersToArray, traffic.dram.filters);
    access(Component::OfmapSram, traffic.sumsToArray + sumsOut, traffic.sumsFromArray);

    const double dramTraffic = static_cast<double>(cost.dram.bits) / 8;
    energy[Component::Dram] = dramTraffic * m_accelerator.memory.pjPerByte;

    // For each MAC, the two operands that do not stay in the cell move on to its neighbours.
    int hoppingBits = mac.weightBits + mac.activationBits;
    if (cost.dataflow != Dataflow::OutputStationary) {
        hoppingBits = mac.sumBits + (cost.dataflow == Dataflow::WeightStationary ? mac.activationBits : mac.weightBits);
    }
    const double fed = traffic.inputsToArray + traffic.filtersToArray + traffic.sumsToArray + traffic.sumsFromArray;
    energy[Component::Wires] = macs * hoppingBits * m_hopPjPerBit + (fed + traffic.keptOutputs) * m_feedPjPerByte +
                               dramTraffic * m_edgePjPerByte;
    return energy;
}

void Chip::addVectorWork(ByComponent& energyPj, std::int64_t operations, std::int64_t dramBits) const
{
    const double bytes = static_cast<double>(dramBits) / 8;
    energyPj[Component::VectorUnit] += static_cast<double>(operations) * m_vectorPj;
    energyPj[Component::Dram] += bytes * m_accelerator.memory.pjPerByte;
    energyPj[Component::Wires] += bytes * m_edgePjPerByte;
}

void Chip::addStandby(ByComponent& energyPj, std::int64_t cycles) const
{
    energyPj[Component::Leakage] += m_leakageMw.total() * m_accelerator.milliseconds(cycles) * pjPerMwMs;
    energyPj[Component::Clock] += static_cast<double>(cycles) * m_clockPjPerCycle;
}

} // namespace accelscope::systolic
