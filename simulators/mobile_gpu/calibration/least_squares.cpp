#include "simulators/mobile_gpu/calibration/least_squares.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>

namespace accelscope::mobile_gpu {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The normal equations, scaled to a diagonal of ones. Unknowns outside the free set are held at 0.
class ActiveSet {
public:
    ActiveSet(MatrixXd gram, VectorXd moments)
        : m_gram(std::move(gram)), m_moments(std::move(moments)), m_x(VectorXd::Zero(m_moments.size()))
    {
    }

    VectorXd solve()
    {
        // Rounding can make the method cycle among equally good answers.
        for (Index round = 0; round < 4 * m_x.size() && freeSteepest(); ++round) {
            while (!stepTowards(solveFree())) {
            }
        }
        return m_x;
    }

private:
    bool freeSteepest()
    {
        Index steepest = -1;
        double slope = 1e-14 * m_moments.cwiseAbs().maxCoeff();
        for (Index index = 0; index < m_x.size(); ++index) {
            const double gain = m_moments[index] - m_gram.col(index).dot(m_x);
            if (gain > slope && std::ranges::find(m_free, index) == m_free.end()) {
                steepest = index;
                slope = gain;
            }
        }
        if (steepest >= 0) {
            m_free.push_back(steepest);
        }
        return steepest >= 0;
    }

    [[nodiscard]] VectorXd solveFree() const
    {
        MatrixXd gram = MatrixXd::Identity(m_x.size(), m_x.size());
        VectorXd moments = VectorXd::Zero(m_x.size());
        for (const Index row : m_free) {
            moments[row] = m_moments[row];
            for (const Index column : m_free) {
                gram(row, column) = m_gram(row, column);
            }
        }
        return gram.ldlt().solve(moments);
    }

    /// Goes as far as nothing turns negative. True if that is all the way; otherwise what reached 0 is held there.
    bool stepTowards(const VectorXd& goal)
    {
        double step = 1;
        Index blocking = -1;
        for (const Index index : m_free) {
            if (goal[index] < 0 && m_x[index] / (m_x[index] - goal[index]) <= step) {
                step = m_x[index] / (m_x[index] - goal[index]);
                blocking = index;
            }
        }
        m_x = (m_x + step * (goal - m_x)).cwiseMax(0.0);
        if (blocking >= 0) {
            m_x[blocking] = 0;
            std::erase(m_free, blocking);
        }
        return blocking < 0;
    }

    MatrixXd m_gram;
    VectorXd m_moments;
    VectorXd m_x;
    std::vector<Index> m_free;
};

} // namespace

NonNegativeLeastSquares::NonNegativeLeastSquares(std::size_t unknowns)
    : m_gram(unknowns * unknowns), m_moments(unknowns)
{
}

void NonNegativeLeastSquares::addRow(std::span<const double> counts, double target, double weight)
{
    const std::size_t size = m_moments.size();
    for (std::size_t row = 0; row < size; ++row) {
        const double weighted = weight * counts[row];
        m_moments[row] += weighted * target;
        for (std::size_t column = 0; column < size; ++column) {
            m_gram[row * size + column] += weighted * counts[column];
        }
    }
}

std::vector<double> NonNegativeLeastSquares::solve() const
{
    const Index size = std::ssize(m_moments);
    MatrixXd gram = Eigen::Map<const MatrixXd>(m_gram.data(), size, size);
    VectorXd scale(size);
    for (Index index = 0; index < size; ++index) {
        scale[index] = gram(index, index) > 0 ? 1 / std::sqrt(gram(index, index)) : 0;
    }
    gram = scale.asDiagonal() * gram * scale.asDiagonal();
    const VectorXd moments = Eigen::Map<const VectorXd>(m_moments.data(), size).cwiseProduct(scale);
    const VectorXd x = ActiveSet(gram, moments).solve().cwiseProduct(scale);
    return {x.data(), x.data() + size};
}

} // namespace accelscope::mobile_gpu
