#include "core/base/least_squares.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <bitset>
#include <cmath>
#include <vector>

namespace accelscope {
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

constexpr int ridgeSize = ridgeUnknowns;
using RidgeMatrix = Eigen::Matrix<double, ridgeSize, ridgeSize>;
using RidgeVector = Eigen::Matrix<double, ridgeSize, 1>;
template <typename Scalar, int Columns>
using RidgePart = Eigen::Matrix<Scalar, Eigen::Dynamic, Columns, 0, ridgeSize, Columns == 1 ? 1 : ridgeSize>;
using FreeSet = std::bitset<ridgeUnknowns>;

/// Added to the unit diagonal: it makes the minimum unique, and moves a well-posed one by about as much.
constexpr double ridge = 1e-11;
constexpr double gradientTolerance = 1e-10;
constexpr int maxRidgeSteps = 10 * ridgeSize;

bool isIn(const FreeSet& set, int index)
{
    return set[static_cast<std::size_t>(index)];
}

/// The problem with its columns scaled to unit length.
class RidgeProblem {
public:
    explicit RidgeProblem(const RidgeEquations& equations)
    {
        for (int row = 0; row < ridgeSize; ++row) {
            m_gram.row(row) = Eigen::Map<const RidgeVector>(equations.gram[static_cast<std::size_t>(row)].data());
            m_scale[row] = m_gram(row, row) > 0 ? 1 / std::sqrt(m_gram(row, row)) : 0;
        }
        m_gram = m_scale.asDiagonal() * m_gram * m_scale.asDiagonal();
        m_gram.diagonal().array() += ridge;
        m_moment = m_scale.cwiseProduct(Eigen::Map<const RidgeVector>(equations.moment.data()));
    }

    /// The unconstrained minimum with the unknowns outside `free` held at 0.
    [[nodiscard]] RidgeVector solve(const FreeSet& free) const
    {
        RidgePart<int, 1> indices(free.count());
        for (int index = 0, at = 0; index < ridgeSize; ++index) {
            if (isIn(free, index)) {
                indices[at++] = index;
            }
        }
        const Eigen::LLT<RidgePart<double, Eigen::Dynamic>> factors(m_gram(indices, indices));
        const RidgePart<double, 1> solution = factors.solve(RidgePart<double, 1>(m_moment(indices)));
        RidgeVector x = RidgeVector::Zero();
        x(indices) = solution;
        return x;
    }

    /// The held unknown whose rise would lower the error fastest, or -1 at the minimum.
    [[nodiscard]] int steepest(const RidgeVector& x, const FreeSet& free) const
    {
        const RidgeVector descent = m_moment - m_gram.lazyProduct(x);
        double best = gradientTolerance * m_moment.cwiseAbs().maxCoeff();
        int found = -1;
        for (int index = 0; index < ridgeSize; ++index) {
            if (!isIn(free, index) && descent[index] > best) {
                best = descent[index];
                found = index;
            }
        }
        return found;
    }

    [[nodiscard]] RidgeEquations::Vector unscaled(const RidgeVector& x) const
    {
        RidgeEquations::Vector unknowns{};
        Eigen::Map<RidgeVector>(unknowns.data()) = x.cwiseProduct(m_scale);
        return unknowns;
    }

private:
    RidgeMatrix m_gram;
    RidgeVector m_moment;
    RidgeVector m_scale;
};

/// Moves x to the minimum over `free`, holding each unknown that reaches 0 on the way.
void descend(const RidgeProblem& problem, RidgeVector& x, FreeSet& free)
{
    while (free.any()) {
        const RidgeVector target = problem.solve(free);
        double step = 1;
        int blocking = -1;
        for (int index = 0; index < ridgeSize; ++index) {
            if (isIn(free, index) && !(target[index] > 0)) {
                const double reach = x[index] > 0 ? x[index] / (x[index] - target[index]) : 0;
                if (blocking < 0 || reach < step) {
                    step = reach;
                    blocking = index;
                }
            }
        }
        if (blocking < 0) {
            x = target;
            return;
        }
        x = (x + step * (target - x)).cwiseMax(0);
        x[blocking] = 0;
        free.reset(static_cast<std::size_t>(blocking));
    }
}

} // namespace

void solveNonNegative(std::span<const double> gram, std::span<double> x)
{
    const Index size = std::ssize(x);
    const Eigen::Map<const MatrixXd> unscaled(gram.data(), size, size);
    VectorXd scale(size);
    for (Index index = 0; index < size; ++index) {
        scale[index] = unscaled(index, index) > 0 ? 1 / std::sqrt(unscaled(index, index)) : 0;
    }
    Eigen::Map<VectorXd> solution(x.data(), size);
    ActiveSet problem(scale.asDiagonal() * unscaled * scale.asDiagonal(), solution.cwiseProduct(scale));
    solution = problem.solve().cwiseProduct(scale);
}

RidgeEquations::Vector solveNonNegativeRidge(const RidgeEquations& equations, const RidgeEquations::Vector& start)
{
    const RidgeProblem problem(equations);
    FreeSet free;
    for (std::size_t index = 0; index < ridgeUnknowns; ++index) {
        free[index] = start[index] > 0;
    }
    RidgeVector x = RidgeVector::Zero();
    for (int step = 0; step < maxRidgeSteps; ++step) {
        descend(problem, x, free);
        const int next = problem.steepest(x, free);
        if (next < 0) {
            break;
        }
        free.set(static_cast<std::size_t>(next));
    }
    return problem.unscaled(x);
}

} // namespace accelscope
