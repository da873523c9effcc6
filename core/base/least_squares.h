#pragma once

#include <algorithm>
#include <array>

// Linear least squares in a few unknowns. Rows are summed in the order given, and Eigen does not block matrices this
// small by cache sizes, so the answers are the same on every processor.
namespace accelscope {

/// The problem |Ax - b| as A'A and A'b, whose size does not grow with the rows.
template <std::size_t Size>
struct NormalEquations {
    using Vector = std::array<double, Size>;

    std::array<Vector, Size> gram{};
    Vector moment{};

    /// The square of this row's residual counts `weight` times. The row is a copy so that the loops can be vectorised.
    void addRow(const Vector row, double target, double weight = 1)
    {
        for (std::size_t i = 0; i < Size; ++i) {
            const double weighted = weight * row[i];
#pragma GCC unroll 9
            for (std::size_t j = 0; j < Size; ++j) {
                gram[i][j] += weighted * row[j];
            }
            moment[i] += weighted * target;
        }
    }
};

constexpr std::size_t maxUnknowns = 9;
using LargestEquations = NormalEquations<maxUnknowns>;

/// Finds the x >= 0 that minimises |Ax - b|, by the active-set method of Lawson and Hanson (Solving Least Squares
/// Problems, 1974, chapter 23). A column of zeros gets 0. The search starts from the unknowns that are positive in
/// `start`, so the solution of a similar problem makes it fast. `ridge` is added to the diagonal, once that is scaled
/// to 1: a slight one makes columns that depend on each other share their weight.
[[nodiscard]] LargestEquations::Vector solveNonNegative(const LargestEquations& equations,
                                                        const LargestEquations::Vector& start, double ridge);

template <std::size_t Size>
[[nodiscard]] std::array<double, Size> solveNonNegative(const NormalEquations<Size>& equations)
{
    static_assert(Size <= maxUnknowns);
    LargestEquations padded;
    std::ranges::copy(equations.moment, padded.moment.begin());
    for (std::size_t row = 0; row < Size; ++row) {
        std::ranges::copy(equations.gram[row], padded.gram[row].begin());
    }
    std::array<double, Size> x{};
    std::copy_n(solveNonNegative(padded, {}, 0).begin(), Size, x.begin());
    return x;
}

} // namespace accelscope
