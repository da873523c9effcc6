#pragma once

namespace accelscope::spatial {

enum class Objective { Latency, Energy, Edp };

/// What searches care about in a schedule's cost, or a lower bound on it.
struct Performance {
    double cycles = 0;
    double energyPj = 0;
};

[[nodiscard]] constexpr double valueOf(Objective objective, Performance performance)
{
    if (objective == Objective::Edp) {
        return performance.cycles * performance.energyPj;
    }
    return objective == Objective::Latency ? performance.cycles : performance.energyPj;
}

/// Ties in latency go to the lower energy, and other ties to the lower latency.
[[nodiscard]] constexpr bool isBetter(Objective objective, Performance a, Performance b)
{
    if (valueOf(objective, a) != valueOf(objective, b)) {
        return valueOf(objective, a) < valueOf(objective, b);
    }
    return objective == Objective::Latency ? a.energyPj < b.energyPj : a.cycles < b.cycles;
}

/// Sums of doubles in another order differ by less than this share, so values this close count as equal in proofs.
constexpr double proofTolerance = 1e-12;

} // namespace accelscope::spatial
