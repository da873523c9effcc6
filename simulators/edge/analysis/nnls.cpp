#include "simulators/edge/analysis/nnls.h"

#include <Eigen/Cholesky>

#include <bitset>
#include <cmath>

namespace accelscope::edge {
namespace {

// At this size Eigen does not block by cache sizes, so the order of its sums is the same on every processor.
constexpr int size = maxUnknowns;
using Matrix = Eigen::Matrix<double, size, size>;
using Vector = Eigen::Matrix<double, size, 1>;
template <typename Scalar, int Columns>
using Part = Eigen::Matrix<Scalar, Eigen::Dynamic, Columns, 0, size, Columns == 1 ? 1 : size>;
using FreeSet = std::bitset<maxUnknowns>;

/// Added to the unit diagonal: it makes the minimum unique, and moves a well-posed one by about as much.
constexpr double ridge = 1e-11;
constexpr double gradientTolerance = 1e-10;
constexpr int maxSteps = 10 * size;

bool isIn(const FreeSet& set, int index)
{
    return set[static_cast<std::size_t>(index)];
}

/// The problem with its columns scaled to unit length.
class ScaledProblem {
public:
    explicit ScaledProblem(const NormalEquations& equations)
    {
        for (int row = 0; row < size; ++row) {
            m_gram.row(row) = Eigen::Map<const Vector>(equations.gram[static_cast<std::size_t>(row)].data());
            m_scale[row] = m_gram(row, row) > 0 ? 1 / std::sqrt(m_gram(row, row)) : 0;
        }
        m_gram = m_scale.asDiagonal() * m_gram * m_scale.asDiagonal();
        m_gram.diagonal().array() += ridge;
        m_moment = m_scale.cwiseProduct(Eigen::Map<const Vector>(equations.moment.data()));
    }

    /// The unconstrained minimum with the unknowns outside `free` held at 0.
    [[nodiscard]] Vector solve(const FreeSet& free) const
    {
        Part<int, 1> indices(free.count());
        for (int index = 0, at = 0; index < size; ++index) {
            if (isIn(free, index)) {
                indices[at++] = index;
            }
        }
        const Eigen::LLT<Part<double, Eigen::Dynamic>> factors(m_gram(indices, indices));
        const Part<double, 1> solution = factors.solve(Part<double, 1>(m_moment(indices)));
        Vector x = Vector::Zero();
        x(indices) = solution;
        return x;
    }

    /// The held unknown whose rise would lower the error fastest, or -1 at the minimum.
    [[nodiscard]] int steepest(const Vector& x, const FreeSet& free) const
    {
        const Vector descent = m_moment - m_gram.lazyProduct(x);
        double best = gradientTolerance * m_moment.cwiseAbs().maxCoeff();
        int found = -1;
        for (int index = 0; index < size; ++index) {
            if (!isIn(free, index) && descent[index] > best) {
                best = descent[index];
                found = index;
            }
        }
        return found;
    }

    [[nodiscard]] Unknowns unscaled(const Vector& x) const
    {
        Unknowns unknowns{};
        Eigen::Map<Vector>(unknowns.data()) = x.cwiseProduct(m_scale);
        return unknowns;
    }

private:
    Matrix m_gram;
    Vector m_moment;
    Vector m_scale;
};

/// Moves x to the minimum over `free`, holding each unknown that reaches 0 on the way.
void descend(const ScaledProblem& problem, Vector& x, FreeSet& free)
{
    while (free.any()) {
        const Vector target = problem.solve(free);
        double step = 1;
        int blocking = -1;
        for (int index = 0; index < size; ++index) {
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

void NormalEquations::addRow(const Unknowns& row, double target)
{
    const Unknowns values = row; // a copy cannot overlap the sums, so the loops can be unrolled and vectorised
    for (std::size_t i = 0; i < maxUnknowns; ++i) {
#pragma GCC unroll 9
        for (std::size_t j = 0; j < maxUnknowns; ++j) {
            gram[i][j] += values[i] * values[j];
        }
        moment[i] += values[i] * target;
    }
}

Unknowns solveNonNegative(const NormalEquations& equations, const Unknowns& start)
{
    const ScaledProblem problem(equations);
    FreeSet free;
    for (std::size_t index = 0; index < maxUnknowns; ++index) {
        free[index] = start[index] > 0;
    }
    Vector x = Vector::Zero();
    for (int step = 0; step < maxSteps; ++step) {
        descend(problem, x, free);
        const int next = problem.steepest(x, free);
        if (next < 0) {
            break;
        }
        free.set(static_cast<std::size_t>(next));
    }
    return problem.unscaled(x);
}

} // namespace accelscope::edge
