#pragma once

#include "simulators/shared/machine/hardware_parameters.h"

namespace accelscope::batching {

enum class Datapath { DotProduct, OutputStationary, WeightStationary };

/// Where sequences wait between layers, and the state of split requests between passes.
enum class Placement {
    Dram,
    Spilling, ///< sequences stay on chip as far as they fit; the rest, and the state, go to DRAM
    OnChip,
};

/// Constants that the user gives. Each stands for all that the technology would count for that part, wires included.
struct GivenEnergies {
    std::optional<double> macPj;
    std::optional<double> sramReadPjPerByte;
    std::optional<double> sramWritePjPerByte;
    std::optional<double> operandPjPerByte;
    std::optional<double> staticW;
};

/// The accelerator, and the precision at which it runs. Each field is the parameter of a like name.
struct Hardware {
    std::int32_t lanes = 1;
    Datapath datapath = Datapath::DotProduct;
    std::int64_t gateUnits = 1;
    std::int64_t dotWidth = 1;
    std::int64_t adderCycles = 0;
    std::int64_t muCycles = 0;
    std::int64_t muInterval = 1;
    bool hasWeightLocality = false;
    std::int64_t arrayRows = 1;
    std::int64_t arrayColumns = 1;
    double clockMhz = 1;
    double weightBufferMib = 0;
    double activationBufferMib = 1;
    double inputBufferKib = 8;
    double accumulatorMib = 1;
    double dramBytesPerNs = 1; ///< of an ideal DRAM
    Dram memory;
    Placement activations = Placement::Dram;
    bool overlapsLoads = false;
    bool keepsWeights = false;

    int weightBits = 8;
    int activationBits = 8;
    int stateBits = 8;
    NumberFormat format = NumberFormat::Integer;
    double nodeNm = 45;
    CostFactors factors;

    GivenEnergies given;
    double standbyW = 0;
    bool gatesIdleLanes = true;
    bool gatesPadding = false;

    [[nodiscard]] bool hasStateInDram() const { return activations != Placement::OnChip; }
    /// E-PUR's own word for it is the intermediate memory.
    [[nodiscard]] const char* activationBufferName() const
    {
        return datapath == Datapath::DotProduct ? "Intermediate memory" : "Activation buffer";
    }
    /// Of a partial sum. An integer one has room for 65,536 products.
    [[nodiscard]] int sumBits() const
    {
        return format == NumberFormat::Integer ? weightBits + activationBits + 16
                                               : std::max({weightBits, activationBits, 32});
    }
};

} // namespace accelscope::batching
