#include "simulators/mobile_gpu/calibration/sweep_fit.h"

#include "core/base/least_squares.h"
#include "simulators/mobile_gpu/launch/period_model.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numeric>
#include <utility>

namespace accelscope::mobile_gpu {
namespace {

using Held = std::bitset<unknownCount>;

/// The weight of the pull towards the given values: far below any noise, so that it only breaks ties.
constexpr double tieWeight = 1e-10;

/// How often the longest path pays each unknown. Latency is linear in them while that path stays the same.
Unknowns countsOf(const SweepSeries& series, std::size_t period, const Unknowns& x)
{
    const CriticalPath path =
        criticalPath(series.elapsedNs, PathCosts<double>{x[PerKernel], x[Flush], x[Batch], x[Factor]}, period);
    return {static_cast<double>(path.kernelsQueued), static_cast<double>(path.flushes),
            static_cast<double>(path.batches), 1, static_cast<double>(path.gpuNs)};
}

double dot(const Unknowns& a, const Unknowns& b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// `x`, with the held unknowns as they are in `source`.
Unknowns withHeld(Unknowns x, const Held& held, const Unknowns& source)
{
    for (std::size_t index = 0; index < unknownCount; ++index) {
        if (held[index]) {
            x[index] = source[index];
        }
    }
    return x;
}

struct Candidate {
    Unknowns x{};
    double misfit = 0; ///< the sum of squared relative residuals, and the pull
};

class Fitter {
public:
    Fitter(const Sweep& sweep, const Unknowns& given, const std::function<void()>& checkpoint)
        : m_sweep(sweep), m_given(given), m_checkpoint(checkpoint)
    {
        for (const SweepSeries& series : sweep.series) {
            m_points += series.points.size();
            for (const SweepSeries::Point& point : series.points) {
                m_longestNs = std::max(m_longestNs, point.latencyNs);
            }
        }
        const Unknowns floors{1e4, 1e4, 1e4, m_longestNs / 10, 0.1};
        for (std::size_t index = 0; index < unknownCount; ++index) {
            m_scale[index] = std::max(given[index], floors[index]);
        }
        gatherStarts();
    }

    SweepFit fit()
    {
        const Held factorHeld = Held().set(Factor);
        const Candidate withGivenFactor = bestOfStarts(factorHeld, m_given);
        const Candidate withAnyFactor = bestOfStarts({}, withGivenFactor.x);
        const double slack = intervalSlack(withAnyFactor.misfit);

        SweepFit result{.fitsFactor = withGivenFactor.misfit > withAnyFactor.misfit + slack};
        const Candidate& best = result.fitsFactor ? withAnyFactor : withGivenFactor;
        result.best = best.x;
        result.error = std::sqrt(std::max(best.misfit - pull(best.x), 0.0) / static_cast<double>(m_points));
        for (std::size_t index = 0; index < unknownCount; ++index) {
            result.lowest[index] = best.x;
            result.highest[index] = best.x;
            if (index != Factor || result.fitsFactor) {
                const Held held = Held(result.fitsFactor ? Held() : factorHeld).set(index);
                result.lowest[index] = lowestWithin(best.x, index, held, best.misfit + slack);
                result.highest[index] = highestWithin(best.x, index, held, best.misfit + slack);
            }
        }
        return result;
    }

private:
    /// The misfit has a valley for each way of sharing the periods between a host-bound and a GPU-bound regime, and
    /// those depend on the costs relative to a kernel's length.
    void gatherStarts()
    {
        m_starts.push_back(m_given);
        const std::vector<std::int64_t>& elapsed = m_sweep.series.front().elapsedNs;
        const double kernelNs = std::max(
            m_given[Factor] * static_cast<double>(elapsed.back()) / static_cast<double>(elapsed.size() - 1), 1e3);
        for (const double perKernel : {0.02, 0.5, 1.5}) {
            for (const double flush : {0.05, 1.0, 4.0, 16.0}) {
                for (const double batch : {0.02, 1.0}) {
                    m_starts.push_back(
                        {perKernel * kernelNs, flush * kernelNs, batch * kernelNs, m_given[Once], m_given[Factor]});
                }
            }
        }
    }

    /// Inside a 95% interval, the misfit may rise by the noise's variance times the square of Student's t.
    [[nodiscard]] double intervalSlack(double misfit) const
    {
        const double freedom = std::max(static_cast<double>(m_points) - unknownCount, 1.0);
        // A few points say little of the noise, so they get about that of repeated runs on a phone.
        const double leastNoise = freedom < 3 ? 0.02 : 0.001;
        const double t = 1.96 + 2.4 / freedom + 3 / (freedom * freedom);
        return std::max(misfit / freedom, leastNoise * leastNoise) * t * t;
    }

    [[nodiscard]] double pull(const Unknowns& x) const
    {
        double sum = 0;
        for (std::size_t index = 0; index < unknownCount; ++index) {
            const double distance = (x[index] - m_given[index]) / m_scale[index];
            sum += tieWeight * distance * distance;
        }
        return sum;
    }

    [[nodiscard]] Candidate evaluate(const Unknowns& x) const
    {
        Candidate candidate{x, pull(x)};
        for (const SweepSeries& series : m_sweep.series) {
            for (const SweepSeries::Point& point : series.points) {
                const double residual = fittedLatencyNs(series, point.period, x) / point.latencyNs - 1;
                candidate.misfit += residual * residual;
            }
        }
        return candidate;
    }

    /// The best unknowns if every point kept the longest path that it has at `x`.
    [[nodiscard]] Unknowns solveLinear(const Unknowns& x, const Held& held) const
    {
        NormalEquations<unknownCount> problem;
        for (const SweepSeries& series : m_sweep.series) {
            for (const SweepSeries::Point& point : series.points) {
                Unknowns counts = countsOf(series, point.period, x);
                double target = point.latencyNs;
                for (std::size_t index = 0; index < unknownCount; ++index) {
                    target -= held[index] ? std::exchange(counts[index], 0) * x[index] : 0;
                }
                problem.addRow(counts, target, 1 / (point.latencyNs * point.latencyNs));
            }
        }
        for (std::size_t index = 0; index < unknownCount; ++index) {
            Unknowns alone{};
            alone[index] = held[index] ? 0 : 1;
            problem.addRow(alone, m_given[index], tieWeight / (m_scale[index] * m_scale[index]));
        }
        return withHeld(solveNonNegative(problem), held, x);
    }

    /// Gauss and Newton's method, with steps that are halved until they help.
    [[nodiscard]] Candidate descend(const Unknowns& start, const Held& held) const
    {
        Candidate best = evaluate(start);
        for (int round = 0; round < 25; ++round) {
            m_checkpoint();
            Candidate next = evaluate(solveLinear(best.x, held));
            for (int halving = 0; halving < 6 && next.misfit > best.misfit * (1 + 1e-9); ++halving) {
                std::ranges::transform(next.x, best.x, next.x.begin(), [](double a, double b) { return (a + b) / 2; });
                next = evaluate(next.x);
            }
            if (!(next.misfit < best.misfit * (1 - 1e-6))) {
                break;
            }
            best = next;
        }
        return best;
    }

    /// Starts from `first`, whose held values are kept, then from the usual places until one is good `enough`.
    [[nodiscard]] Candidate bestOfStarts(const Held& held, const Unknowns& first, double enough = 0,
                                         std::size_t stride = 1) const
    {
        Candidate best = descend(first, held);
        for (std::size_t place = 0; place < m_starts.size() && best.misfit > enough; place += stride) {
            const Unknowns start = withHeld(m_starts[place], held, first);
            if (const Candidate candidate = descend(start, held); candidate.misfit < best.misfit) {
                best = candidate;
            }
        }
        return best;
    }

    /// Moves `x` to a fit in which one unknown has that value, if there is one within the limit.
    bool moveWithin(Unknowns& x, std::size_t index, double value, const Held& held, double limit) const
    {
        Unknowns start = x;
        start[index] = value;
        const Candidate candidate = bestOfStarts(held, start, limit, 5);
        if (candidate.misfit <= limit) {
            x = candidate.x;
        }
        return candidate.misfit <= limit;
    }

    [[nodiscard]] Unknowns bisect(Unknowns x, std::size_t index, double outside, const Held& held, double limit) const
    {
        for (int step = 0; step < 8; ++step) {
            const double middle = (x[index] + outside) / 2;
            if (!moveWithin(x, index, middle, held, limit)) {
                outside = middle;
            }
        }
        return x;
    }

    [[nodiscard]] Unknowns lowestWithin(Unknowns x, std::size_t index, const Held& held, double limit) const
    {
        return moveWithin(x, index, 0, held, limit) ? x : bisect(x, index, 0, held, limit);
    }

    [[nodiscard]] Unknowns highestWithin(Unknowns x, std::size_t index, const Held& held, double limit) const
    {
        const double ceiling = index == Factor ? 100 : m_longestNs;
        for (double step = m_scale[index] / 4; x[index] < ceiling; step *= 4) {
            const double value = std::min(x[index] + step, ceiling);
            if (!moveWithin(x, index, value, held, limit)) {
                return bisect(x, index, value, held, limit);
            }
        }
        return x;
    }

    const Sweep& m_sweep;
    Unknowns m_given;
    const std::function<void()>& m_checkpoint;
    Unknowns m_scale{};
    std::vector<Unknowns> m_starts;
    std::size_t m_points = 0;
    double m_longestNs = 0;
};

} // namespace

double fittedLatencyNs(const SweepSeries& series, std::size_t period, const Unknowns& unknowns)
{
    return dot(countsOf(series, period, unknowns), unknowns);
}

SweepFit fitSweep(const Sweep& sweep, const Unknowns& given, const std::function<void()>& checkpoint)
{
    return Fitter(sweep, given, checkpoint).fit();
}

} // namespace accelscope::mobile_gpu
