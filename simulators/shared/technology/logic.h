#pragma once

#include "simulators/shared/technology/sram.h"

// What a chip's logic, registers, wires and clock cost. docs/hardware.md gives the equations and their sources.
namespace accelscope {

enum class NumberFormat { Integer, Float, Bfloat };

/// The energy is of one operation.
struct LogicCost {
    double energyPj = 0;
    double areaUm2 = 0;

    friend LogicCost operator+(const LogicCost& a, const LogicCost& b)
    {
        return {a.energyPj + b.energyPj, a.areaUm2 + b.areaUm2};
    }
};

/// A multiplier and an adder, without registers.
struct Mac {
    int weightBits = 8;
    int activationBits = 8;
    int sumBits = 32;
    NumberFormat format = NumberFormat::Integer;

    friend bool operator==(const Mac&, const Mac&) = default;
};

/// Multiply the model's costs, to try how much a result depends on them.
struct CostFactors {
    double logicEnergy = 1;
    double sramEnergy = 1;
    double wireEnergy = 1;
    double leakage = 1;
    double logicArea = 1;
};

/// The costs at one node. Making one takes a few logarithms, and asking it takes little.
class Process {
public:
    explicit Process(double nodeNm, const CostFactors& factors = {});

    [[nodiscard]] double nodeNm() const { return m_nodeNm; }

    [[nodiscard]] LogicCost adder(int bits, NumberFormat format = NumberFormat::Integer) const;
    [[nodiscard]] LogicCost mac(const Mac& unit) const;
    /// Flip-flops. The energy is of a read or a write of them all.
    [[nodiscard]] LogicCost registers(double bits) const;
    /// Words of flip-flops behind a multiplexer. It is logic, so its area counts for the clock and the wiring.
    [[nodiscard]] SramCost registerFile(std::int64_t bytes, std::int64_t widthBits) const;
    /// Low-standby cells, exactly as the `memory` simulator costs them.
    [[nodiscard]] SramCost sram(std::int64_t bytes, std::int64_t widthBits, std::int64_t banks = 1) const;

    /// Of carrying one bit of random data over a repeated wire.
    [[nodiscard]] double wirePjPerBit(double lengthMm) const { return m_wirePjPerBitMm * lengthMm; }

    // These take the area of the arithmetic and the registers. An SRAM's own costs include them.
    [[nodiscard]] double leakageMw(double logicUm2) const;
    /// The clock tree and the control that runs with it, in every cycle, busy or not.
    [[nodiscard]] double clockPjPerCycle(double logicUm2) const;
    /// What control, wiring and placement add to the cells' own area.
    [[nodiscard]] static double wiringUm2(double logicUm2);

private:
    [[nodiscard]] LogicCost scaled(const LogicCost& at45Nm) const;

    double m_nodeNm;
    CostFactors m_factors;
    double m_energyScale; ///< against 45 nm
    double m_areaScale;
    double m_wirePjPerBitMm;
};

} // namespace accelscope
