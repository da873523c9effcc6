#pragma once

#include <cstdint>

namespace accelscope {

/// ITRS's transistors: low standby power, high performance and low operating power.
enum class SramCells { Lstp, Hp, Lop };

constexpr double smallestNodeNm = 7;
constexpr double largestNodeNm = 90;

/// An SRAM with one port that reads and writes. It holds at least one word in each bank.
struct Sram {
    double nodeNm = 45;
    std::int64_t bytes = 0;
    std::int64_t widthBits = 64;
    std::int64_t banks = 1;
    SramCells cells = SramCells::Lstp;
};

/// Energies are for one word. Leakage and area cover all banks.
struct SramCost {
    double readPj = 0;
    double writePj = 0;
    double leakageMw = 0;
    double areaUm2 = 0;
    double accessNs = 0;
    /// Its node, size, width or banks lie beyond the points of the fit, so the figures are scaled estimates.
    bool isEstimated = false;
};

/// A fit to CACTI 7, which scripts/fit-sram makes and docs/simulators/memory.md describes.
[[nodiscard]] SramCost costOf(const Sram& sram);

} // namespace accelscope
