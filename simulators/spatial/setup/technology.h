#pragma once

#include "simulators/shared/technology/logic.h"
#include "simulators/spatial/timeloop/architecture_reader.h"

// What the shared technology model makes of an architecture's sizes.
namespace accelscope::spatial {

/// 0 where the user leaves it open, so that a value takes one word.
struct Precision {
    std::int64_t weightBits = 0;
    std::int64_t activationBits = 0;

    [[nodiscard]] bool isGiven() const { return weightBits > 0 || activationBits > 0; }
};

struct Technology {
    double nodeNm = 45;
    double clockMhz = 1000;
    NumberFormat format = NumberFormat::Integer;
    Precision precision;
    double dramPjPerBit = 0;
    CostFactors factors;
};

/// Marks the levels whose words are wider than the outermost's as those of whole partial sums.
void markAccumulators(Architecture& architecture);

/// Packs values into words, and fills in every energy and area that is not given. A given energy stands for all that
/// the part costs, so only the others get leakage, a clock and wires. Throws InputError if a file's node is needed, and
/// is out of range.
void applyTechnology(const Technology& technology, Hardware& hardware);

} // namespace accelscope::spatial
