#pragma once

#include <array>
#include <cstddef>

namespace accelscope::edge {

constexpr std::size_t maxUnknowns = 9;
using Unknowns = std::array<double, maxUnknowns>;

/// A least-squares problem |Ax - b| as A'A and A'b, whose size does not grow with the rows.
struct NormalEquations {
    std::array<Unknowns, maxUnknowns> gram{};
    Unknowns moment{};

    void addRow(const Unknowns& row, double target);
};

/// The x >= 0 that minimises |Ax - b|, by the active-set method of Lawson and Hanson (Solving Least Squares Problems,
/// 1974, chapter 23). A column of zeros gets 0, and columns that depend on each other share their weight. The search
/// starts from the unknowns that are positive in `start`, so the solution of a similar problem makes it fast.
[[nodiscard]] Unknowns solveNonNegative(const NormalEquations& equations, const Unknowns& start = {});

} // namespace accelscope::edge
