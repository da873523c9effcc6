#pragma once

#include "simulators/spatial/schedulers/exact/window.h"

#include <algorithm>

namespace accelscope::spatial {

/// An amount of which outer loops may yet save the open part.
struct Amount {
    double settled = 0;
    double open = 0;

    [[nodiscard]] double at(double share) const { return settled + open * share; }
    void undergo(Fate fate)
    {
        settled += open * fate.settled;
        open *= fate.open;
    }
};

/// The inner part of a schedule, up to a cut through its loops, reduced to all that its cost depends on. Amounts are
/// for the whole layer and chip, as if no loop above the cut were spatial. Blocks are not rounded up, so it is a lower
/// bound.
struct Core {
    double cycles = 0;
    double energyPj = 0;                            ///< the settled part
    std::array<double, tensorCount> openEnergyPj{}; ///< shrinks with the tensor's open demand
    /// Saved because an output's first use needs no read. Each spatial reduction above the cut multiplies it.
    double creditPj = 0;
    std::array<Amount, tensorCount> demand; ///< the words that the next level to keep each tensor must serve
    double leastInputShare = 1;             ///< of the open inputs, by Window::simplify
    Window window;
    // Under constraints, how far through its level's fixed order and fixed factors it is.
    std::uint8_t position = 0;
    std::uint8_t fixedDone = 0;

    void undergo(Tensor tensor, Fate fate)
    {
        demand[tensor].undergo(fate);
        energyPj += openEnergyPj[tensor] * fate.settled;
        openEnergyPj[tensor] *= fate.open;
    }
};

/// The extremes of what the loops above a cut can do to the cores of one tile.
struct Leeway {
    double leastWeightShare = 1;
    double leastOutputShare = 1;
    double mostReduction = 1;
};

/// Whether `a` costs no more than `b`, whatever loops lie above them. Costs are linear in each open share, so the two
/// ends of its range decide.
[[nodiscard]] inline bool dominates(const Core& a, const Core& b, const Leeway& leeway)
{
    constexpr double slack = 1 + 1e-14;
    const auto isNoMore = [](const Amount& x, const Amount& y, double least) {
        return x.at(1) <= y.at(1) * slack && x.at(least) <= y.at(least) * slack;
    };
    if (a.cycles > b.cycles * slack || !isNoMore(a.demand[Weights], b.demand[Weights], leeway.leastWeightShare) ||
        !isNoMore(a.demand[Outputs], b.demand[Outputs], leeway.leastOutputShare) || a.position > b.position ||
        a.fixedDone != b.fixedDone) {
        return false;
    }
    const auto worst = [](double excess, double least) { return std::max(excess, excess * least); };
    const double credit = b.creditPj - a.creditPj;
    double excessPj = worst(a.openEnergyPj[Weights] - b.openEnergyPj[Weights], leeway.leastWeightShare) +
                      worst(a.openEnergyPj[Outputs] - b.openEnergyPj[Outputs], leeway.leastOutputShare) +
                      std::max(credit, credit * leeway.mostReduction);
    if (a.window == b.window) {
        excessPj += worst(a.openEnergyPj[Inputs] - b.openEnergyPj[Inputs], a.leastInputShare);
        return a.energyPj + excessPj <= b.energyPj * slack &&
               isNoMore(a.demand[Inputs], b.demand[Inputs], a.leastInputShare);
    }
    excessPj += a.openEnergyPj[Inputs] - b.openEnergyPj[Inputs] * b.leastInputShare;
    return a.energyPj + excessPj <= b.energyPj * slack &&
           a.demand[Inputs].at(1) <= b.demand[Inputs].at(b.leastInputShare) * slack;
}

/// Adds the core to a set in which none dominates another.
inline void addUndominated(std::vector<Core>& front, const Core& core, const Leeway& leeway)
{
    for (const Core& other : front) {
        if (dominates(other, core, leeway)) {
            return;
        }
    }
    std::erase_if(front, [&](const Core& other) { return dominates(core, other, leeway); });
    front.push_back(core);
}

} // namespace accelscope::spatial
