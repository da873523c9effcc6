#pragma once

#include <array>
#include <bit>
#include <span>

// Linear least squares in a few unknowns. Rows are summed in the order given, and Eigen does not block matrices this
// small by cache sizes, so the answers are the same on every processor. Both solvers use the active-set method of
// Lawson and Hanson (Solving Least Squares Problems, 1974, chapter 23), and give 0 for a column of zeros.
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

/// Replaces `x`, which holds A'b, by the x >= 0 that minimises |Ax - b|. `gram` holds A'A.
void solveNonNegative(std::span<const double> gram, std::span<double> x);

template <std::size_t Size>
[[nodiscard]] std::array<double, Size> solveNonNegative(const NormalEquations<Size>& equations)
{
    std::array<double, Size> x = equations.moment;
    solveNonNegative(std::bit_cast<std::array<double, Size * Size>>(equations.gram), x);
    return x;
}

constexpr std::size_t ridgeUnknowns = 9;
using RidgeEquations = NormalEquations<ridgeUnknowns>;

/// The same with a slight ridge, so that columns that depend on each other share their weight. It serves many similar
/// problems, as in cross-validation: it allocates nothing, and starts from the unknowns that are positive in `start`.
[[nodiscard]] RidgeEquations::Vector solveNonNegativeRidge(const RidgeEquations& equations,
                                                           const RidgeEquations::Vector& start = {});

} // namespace accelscope
