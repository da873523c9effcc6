#include "core/base/least_squares.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <bitset>
#include <cmath>

namespace accelscope {
namespace {

constexpr int unknownSlots = maxUnknowns;
using GramMatrix = Eigen::Matrix<double, unknownSlots, unknownSlots>;
using SlotVector = Eigen::Matrix<double, unknownSlots, 1>;
template <typename Scalar, int Columns>
using FreePart = Eigen::Matrix<Scalar, Eigen::Dynamic, Columns, 0, unknownSlots, Columns == 1 ? 1 : unknownSlots>;
using FreeSet = std::bitset<maxUnknowns>;

constexpr int maxActiveSetSteps = 10 * unknownSlots;

bool isIn(const FreeSet& set, int index)
{
    return set[static_cast<std::size_t>(index)];
}

/// The problem with its columns scaled to unit length.
class ScaledProblem {
public:
    ScaledProblem(const LargestEquations& equations, double ridge) : m_tolerance(std::max(10 * ridge, 1e-14))
    {
        for (int row = 0; row < unknownSlots; ++row) {
            m_gram.row(row) = Eigen::Map<const SlotVector>(equations.gram[static_cast<std::size_t>(row)].data());
            m_scale[row] = m_gram(row, row) > 0 ? 1 / std::sqrt(m_gram(row, row)) : 0;
        }
        m_gram = m_scale.asDiagonal() * m_gram * m_scale.asDiagonal();
        m_gram.diagonal().array() += ridge;
        m_moment = m_scale.cwiseProduct(Eigen::Map<const SlotVector>(equations.moment.data()));
    }

    /// The unconstrained minimum with the unknowns outside `free` held at 0.
    [[nodiscard]] SlotVector solve(const FreeSet& free) const
    {
        FreePart<int, 1> indices(free.count());
        for (int index = 0, at = 0; index < unknownSlots; ++index) {
            if (isIn(free, index)) {
                indices[at++] = index;
            }
        }
        const Eigen::LLT<FreePart<double, Eigen::Dynamic>> factors(m_gram(indices, indices));
        const FreePart<double, 1> solution = factors.solve(FreePart<double, 1>(m_moment(indices)));
        SlotVector x = SlotVector::Zero();
        x(indices) = solution;
        return x;
    }

    /// The held unknown whose rise would lower the error fastest, or -1 at the minimum.
    [[nodiscard]] int steepest(const SlotVector& x, const FreeSet& free) const
    {
        const SlotVector descent = m_moment - m_gram.lazyProduct(x);
        double best = m_tolerance * m_moment.cwiseAbs().maxCoeff();
        int found = -1;
        for (int index = 0; index < unknownSlots; ++index) {
            if (!isIn(free, index) && descent[index] > best) {
                best = descent[index];
                found = index;
            }
        }
        return found;
    }

    [[nodiscard]] LargestEquations::Vector unscaled(const SlotVector& x) const
    {
        LargestEquations::Vector unknowns{};
        Eigen::Map<SlotVector>(unknowns.data()) = x.cwiseProduct(m_scale);
        return unknowns;
    }

private:
    double m_tolerance; ///< a slope below this share of the steepest is rounding, or the ridge's doing
    GramMatrix m_gram;
    SlotVector m_moment;
    SlotVector m_scale;
};

/// Moves x to the minimum over `free`, holding each unknown that reaches 0 on the way.
void descend(const ScaledProblem& problem, SlotVector& x, FreeSet& free)
{
    while (free.any()) {
        const SlotVector target = problem.solve(free);
        double step = 1;
        int blocking = -1;
        for (int index = 0; index < unknownSlots; ++index) {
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

LargestEquations::Vector solveNonNegative(const LargestEquations& equations, const LargestEquations::Vector& start,
                                          double ridge)
{
    const ScaledProblem problem(equations, ridge);
    FreeSet free;
    for (std::size_t index = 0; index < maxUnknowns; ++index) {
        free[index] = start[index] > 0;
    }
    SlotVector x = SlotVector::Zero();
    for (int step = 0; step < maxActiveSetSteps; ++step) {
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
