#include "simulators/shared/technology/logic.h"

#include "core/base/portable_math.h"

#include <algorithm>
#include <array>
#include <span>

namespace accelscope {
namespace {

struct AtNode {
    double nm = 0;
    double value = 0;
};

/// Published: the area of logic against 45 nm (Stillmaker and Baas, Integration 2017).
constexpr std::array<AtNode, 9> logicAreaByNode{
    {{7, 0.059}, {10, 0.1}, {14, 0.17}, {16, 0.19}, {20, 0.21}, {32, 0.46}, {45, 1}, {65, 1.5}, {90, 2.8}}};
/// Published: CACTI 7's pJ for a bit that switches over 1 mm, with repeaters for 30% more delay. The 7 nm point is
/// estimated, from the fall of 0.625 times between 40 and 10 nm (Keckler et al., IEEE Micro 2011).
constexpr std::array<AtNode, 6> wireEnergyByNode{
    {{7, 0.127}, {22, 0.187}, {32, 0.2932}, {45, 0.3757}, {65, 0.4975}, {90, 0.6248}}};
/// Estimated: a power of the node through DeepScaleTool's 0.175 times from 45 to 7 nm (Sarangi and Baas, ISCAS 2021).
constexpr double logicEnergyExponent = 0.936;

// The rest are at 45 nm.

/// Published: Aladdin's flip-flop (Shao et al., ISCA 2014), which Accelergy takes for 45 nm.
constexpr LogicCost flipFlop{0.009, 5.98};
/// Estimated: an access of a register file grows with its bits, to 0.96 pJ for 512 bytes at 28 nm (Yang et al.,
/// ASPLOS 2020).
constexpr double selectionPjPerStoredBit = 0.000365;
/// Estimated: Aladdin's adder, multiplier and flip-flop leak 10 to 13 mW for each mm².
constexpr double logicLeakageMwPerUm2 = 11e-6;
/// Fitted: with it, Eyeriss takes the chip's energy for AlexNet's convolutions, at the chip's latencies (Chen et al.,
/// JSSC 2017). spatial_validation_test checks the fit, and docs/validation.md has its error on VGG-16.
constexpr double clockPjPerUm2 = 63e-6;
/// Estimated: standard cells usually fill about 70% of their region.
constexpr double placementDensity = 0.7;

/// The value on a straight line between the neighbouring nodes, with both axes logarithmic.
double betweenNodes(std::span<const AtNode> points, double nm)
{
    const auto above = std::ranges::lower_bound(points.begin() + 1, points.end() - 1, nm, {}, &AtNode::nm);
    const auto below = above - 1;
    const double share = portable::log(nm / below->nm) / portable::log(above->nm / below->nm);
    return below->value * portable::pow(above->value / below->value, share);
}

/// The power law through two published units, of the sizes `small` and `large`.
LogicCost betweenUnits(double size, double small, const LogicCost& atSmall, double large, const LogicCost& atLarge)
{
    const double share = portable::log(size / small) / portable::log(large / small);
    return {atSmall.energyPj * portable::pow(atLarge.energyPj / atSmall.energyPj, share),
            atSmall.areaUm2 * portable::pow(atLarge.areaUm2 / atSmall.areaUm2, share)};
}

/// With the hidden bit. Exponents are as wide as in FP4, FP8 E4M3 and IEEE 754.
double significandBits(int bits, NumberFormat format)
{
    constexpr std::array<std::pair<int, int>, 4> exponents{{{4, 2}, {8, 4}, {16, 5}, {32, 8}}};
    const auto* const fitting = std::ranges::lower_bound(exponents, bits, {}, &std::pair<int, int>::first);
    const int exponent = fitting == exponents.end() ? 11 : fitting->second;
    return std::max(bits - (format == NumberFormat::Bfloat && bits == 16 ? 8 : exponent), 1);
}

// The units are published: Horowitz, ISSCC 2014, with the areas that Dally gave for them at NIPS 2015.

LogicCost adderAt45Nm(int bits, NumberFormat format)
{
    if (format == NumberFormat::Integer) {
        return betweenUnits(bits, 8, {0.03, 36}, 32, {0.1, 137});
    }
    return betweenUnits(significandBits(bits, format), 11, {0.4, 1360}, 24, {0.9, 4184});
}

LogicCost multiplierAt45Nm(const Mac& unit)
{
    if (unit.format == NumberFormat::Integer) {
        return betweenUnits(unit.weightBits * unit.activationBits, 8 * 8, {0.2, 282}, 32 * 32, {3.1, 3495});
    }
    return betweenUnits(significandBits(unit.weightBits, unit.format) *
                            significandBits(unit.activationBits, unit.format),
                        11 * 11, {1.1, 1640}, 24 * 24, {3.7, 7700});
}

} // namespace

Process::Process(double nodeNm, const CostFactors& factors)
    : m_nodeNm(nodeNm), m_factors(factors), m_energyScale(portable::pow(nodeNm / 45, logicEnergyExponent)),
      m_areaScale(betweenNodes(logicAreaByNode, nodeNm) * factors.logicArea),
      m_wirePjPerBitMm(betweenNodes(wireEnergyByNode, nodeNm) / 2 *
                       factors.wireEnergy) // half of all random bits switch
{
}

LogicCost Process::scaled(const LogicCost& at45Nm) const
{
    return {at45Nm.energyPj * m_energyScale * m_factors.logicEnergy, at45Nm.areaUm2 * m_areaScale};
}

LogicCost Process::adder(int bits, NumberFormat format) const
{
    return scaled(adderAt45Nm(bits, format));
}

LogicCost Process::mac(const Mac& unit) const
{
    return scaled(multiplierAt45Nm(unit) + adderAt45Nm(unit.sumBits, unit.format));
}

LogicCost Process::registers(double bits) const
{
    return scaled({bits * flipFlop.energyPj, bits * flipFlop.areaUm2});
}

SramCost Process::registerFile(std::int64_t bytes, std::int64_t widthBits) const
{
    const double bits = 8 * static_cast<double>(bytes);
    const double width = std::min(static_cast<double>(widthBits), bits);
    const double accessPj =
        registers(width).energyPj + (bits - width) * selectionPjPerStoredBit * m_energyScale * m_factors.logicEnergy;
    const double areaUm2 = registers(bits).areaUm2;
    return {.readPj = accessPj,
            .writePj = accessPj,
            .leakageMw = leakageMw(areaUm2),
            .areaUm2 = areaUm2,
            .isEstimated = true};
}

SramCost Process::sram(std::int64_t bytes, std::int64_t widthBits, std::int64_t banks) const
{
    SramCost cost = costOf({.nodeNm = m_nodeNm, .bytes = bytes, .widthBits = widthBits, .banks = banks});
    cost.readPj *= m_factors.sramEnergy;
    cost.writePj *= m_factors.sramEnergy;
    cost.leakageMw *= m_factors.leakage;
    return cost;
}

double Process::leakageMw(double logicUm2) const
{
    return logicUm2 / m_areaScale * logicLeakageMwPerUm2 * m_energyScale * m_factors.leakage;
}

double Process::clockPjPerCycle(double logicUm2) const
{
    return logicUm2 / m_areaScale * clockPjPerUm2 * m_energyScale * m_factors.logicEnergy;
}

double Process::wiringUm2(double logicUm2)
{
    return logicUm2 * (1 / placementDensity - 1);
}

} // namespace accelscope
