#pragma once

#include <span>
#include <vector>

namespace accelscope::mobile_gpu {

/// A linear fit of a few unknowns that may not be negative. Rows are summed in the order given, so the answer is the
/// same on every processor.
class NonNegativeLeastSquares {
public:
    explicit NonNegativeLeastSquares(std::size_t unknowns);

    /// Asks that the counts times the unknowns make `target`. The square of the miss counts `weight` times.
    void addRow(std::span<const double> counts, double target, double weight = 1);

    /// By Lawson and Hanson's active-set method. An unknown that no row counts is 0.
    [[nodiscard]] std::vector<double> solve() const;

private:
    std::vector<double> m_gram; ///< the normal equations, row by row
    std::vector<double> m_moments;
};

} // namespace accelscope::mobile_gpu
