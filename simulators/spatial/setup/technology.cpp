#include "simulators/spatial/setup/technology.h"

#include "core/base/checked.h"
#include "core/base/error.h"
#include "simulators/shared/machine/hardware_parameters.h"

#include <bit>
#include <cmath>

namespace accelscope::spatial {
namespace {

using PartKind = Construction::Kind;

/// A sum grows by as many bits as a product does.
std::int64_t grownSumBits(std::int64_t designedBits, const Mac& unit, const Units& macs)
{
    const std::int64_t grown = designedBits + unit.weightBits + unit.activationBits - 2 * macs.wordBits;
    return std::max<std::int64_t>({grown, unit.weightBits, unit.activationBits});
}

Mac macOf(const Technology& technology, const Units& macs)
{
    const auto bits = [&](std::int64_t given) { return static_cast<int>(given > 0 ? given : macs.wordBits); };
    Mac unit{.weightBits = bits(technology.precision.weightBits),
             .activationBits = bits(technology.precision.activationBits),
             .format = technology.format};
    const std::int64_t designed = macs.construction.accumulatorBits;
    unit.sumBits = static_cast<int>(grownSumBits(designed > 0 ? designed : 2 * macs.wordBits, unit, macs));
    if (unit.format != NumberFormat::Integer) { // floating-point sums do not widen past single precision
        unit.sumBits = std::min(unit.sumBits, std::max({32, unit.weightBits, unit.activationBits}));
    }
    return unit;
}

void packValuesInto(Level& level, const Precision& precision, const Mac& unit, const Units& macs)
{
    const auto bits = [&](std::int64_t given) { return given > 0 ? given : level.wordBits; };
    const bool holdsSums = level.construction.holdsSums;
    const std::int64_t outputBits =
        holdsSums ? grownSumBits(level.wordBits, unit, macs) : bits(precision.activationBits);
    if (level.entries == 1) { // a register is as wide as its one value
        level.wordBits = std::max(bits(precision.weightBits), outputBits);
    } else {
        level.valueBits = {bits(precision.weightBits), bits(precision.activationBits), outputBits};
    }
}

class Costing {
public:
    Costing(const Technology& technology, Hardware& hardware)
        : m_technology(technology), m_hardware(hardware), m_process(technology.nodeNm, technology.factors),
          m_keepsOwnNodes(hardware.nodeNm() == technology.nodeNm)
    {
    }

    void costMacs(const Mac& unit)
    {
        Units& macs = m_hardware.architecture.arithmetic;
        const Process process = processOf(macs);
        const LogicCost cost = process.mac(unit);
        const double areaUm2 = cost.areaUm2 * macs.construction.areaScale;
        if (macs.isEnergyEstimated) {
            macs.energyPj = cost.energyPj * macs.construction.energyScale;
        }
        setOverheads(macs, process, areaUm2, process.leakageMw(areaUm2));
    }

    void costLevel(Level& level)
    {
        const Construction& construction = level.construction;
        const std::int64_t blockBits = level.blockSize * level.wordBits;
        if (level.isDram()) {
            if (level.isEnergyEstimated) {
                level.setAccessPj(m_technology.dramPjPerBit * static_cast<double>(blockBits) *
                                  construction.energyScale);
            }
            return;
        }
        const Process process = processOf(level);
        const bool isSram = construction.kind == PartKind::Sram;
        if (level.isEnergyEstimated && !isSram) {
            level.clusterSize = 1; // registers share no row
        }
        const std::int64_t sharers = isSram ? level.clusterSize : 1;
        const std::int64_t bytes = ceilDiv(checkedMultiply(checkedMultiply(level.entries, level.wordBits), sharers), 8);
        const std::int64_t widthBits = std::min(checkedMultiply(blockBits, sharers), 8 * bytes);
        SramCost cost = isSram ? process.sram(bytes, widthBits, std::min(construction.banks, 8 * bytes / widthBits))
                               : process.registerFile(bytes, widthBits);
        if (construction.countsAddresses) {
            const auto lastRow = static_cast<std::uint64_t>(std::max<std::int64_t>(8 * bytes / widthBits - 1, 1));
            const LogicCost adder = process.adder(static_cast<int>(std::bit_width(lastRow)));
            cost.readPj += adder.energyPj;
            cost.writePj += adder.energyPj;
            cost.areaUm2 += 2 * adder.areaUm2;
            cost.leakageMw += process.leakageMw(2 * adder.areaUm2);
        }
        if (level.isEnergyEstimated) {
            level.energyPj = cost.readPj * construction.energyScale;
            level.fillPj = level.updatePj = cost.writePj * construction.energyScale;
            warnOfSlowBuffer(m_hardware.warnings, level.name, cost, m_technology.clockMhz);
        }
        const double share = construction.areaScale / static_cast<double>(sharers);
        setOverheads(level, process, cost.areaUm2 * share, cost.leakageMw * share);
    }

    /// A word that a level serves or takes back crosses half the side of the region that it feeds. A word that it is
    /// filled with also takes a branch of its own, as long as its instances are apart.
    void costWires()
    {
        Architecture& architecture = m_hardware.architecture;
        const auto chipUm2 = [](const Units& units) {
            return (units.areaUm2 + units.wiringUm2) * static_cast<double>(units.instances);
        };
        double belowUm2 = chipUm2(architecture.arithmetic);
        for (Level& level : architecture.levels) {
            double besideUm2 = chipUm2(architecture.arithmetic);
            for (const Level& other : architecture.levels) {
                besideUm2 += other.instances >= level.instances ? chipUm2(other) : 0;
            }
            const auto acrossPj = [&](double um2) {
                const double sideMm = std::sqrt(um2 / static_cast<double>(level.instances)) / 1e3;
                return m_process.wirePjPerBit(sideMm) *
                       static_cast<double>(level.blockSize * level.wordBits * level.clusterSize);
            };
            if (level.isEnergyEstimated && level.entries > 0) {
                level.wires = {.readPj = acrossPj(belowUm2) / 2,
                               .fillPj = level.instances > 1 ? acrossPj(besideUm2) : 0,
                               .updatePj = acrossPj(belowUm2) / 2};
            }
            belowUm2 += chipUm2(level);
        }
    }

private:
    /// The parts of a file may stand at different nodes, until the user moves them all to one.
    [[nodiscard]] Process processOf(const Units& units) const
    {
        const Construction& construction = units.construction;
        if (units.isEnergyEstimated && !construction.nodeFault.empty()) {
            throw InputError::inParameter("arch", construction.nodeFault);
        }
        const bool isApart = m_keepsOwnNodes && construction.nodeNm > 0 && construction.nodeNm != m_process.nodeNm();
        return isApart ? Process(construction.nodeNm, m_technology.factors) : m_process;
    }

    void setOverheads(Units& units, const Process& process, double areaUm2, double leakageMw) const
    {
        const double logicUm2 = units.construction.kind == PartKind::Sram ? 0 : areaUm2;
        if (!units.isAreaGiven) {
            units.areaUm2 = areaUm2;
            units.wiringUm2 = Process::wiringUm2(logicUm2);
        }
        if (units.isEnergyEstimated) {
            units.leakPj = leakageMw * 1e3 / m_technology.clockMhz;
            units.clockPj = process.clockPjPerCycle(logicUm2);
        }
    }

    const Technology& m_technology;
    Hardware& m_hardware;
    Process m_process;
    bool m_keepsOwnNodes;
};

} // namespace

void markAccumulators(Architecture& architecture)
{
    for (Level& level : architecture.levels) {
        level.construction.holdsSums = level.wordBits > architecture.levels.back().wordBits;
    }
}

void applyTechnology(const Technology& technology, Hardware& hardware)
{
    Architecture& architecture = hardware.architecture;
    const Mac unit = macOf(technology, architecture.arithmetic);
    Costing costing(technology, hardware);
    costing.costMacs(unit);
    for (Level& level : architecture.levels) {
        if (level.entries == 0) {
            continue;
        }
        if (technology.precision.isGiven()) {
            packValuesInto(level, technology.precision, unit, architecture.arithmetic);
        }
        costing.costLevel(level);
    }
    costing.costWires();
}

} // namespace accelscope::spatial
