#pragma once

#include "simulators/spatial/schedulers/exact/input_reuse_automaton.h"

#include <algorithm>

namespace accelscope::spatial {

/// A number of words. Reuse by loops further out can shrink the avoidable part, but not the committed part.
struct Demand {
    double committed = 0;
    double avoidable = 0;

    [[nodiscard]] double at(double share) const { return committed + avoidable * share; }
    void apply(ReuseSplit split)
    {
        committed += avoidable * split.committed;
        avoidable *= split.avoidable;
    }
};

/// An inner partial schedule is the loops inside a cut through the loop nest, reduced to what the total cost depends
/// on. Its costs are those of the whole layer and chip, as if no loop outside the cut were spatial. They are lower
/// bounds, because accesses are not rounded up to blocks.
struct InnerPartial {
    double cycles = 0;
    double energyPj = 0;                                 ///< the committed part
    std::array<double, tensorCount> avoidableEnergyPj{}; ///< it shrinks with the tensor's avoidable demand
    /// This energy is saved because an output's first use needs no read. Spatial reduction outside the cut multiplies
    /// it.
    double creditPj = 0;
    std::array<Demand, tensorCount> demand; ///< the words that the next level to keep each tensor must serve
    double leastInputShare = 1;             ///< no outer loops leave less of the avoidable inputs
    InputReuseAutomaton inputReuse;
    // These two say how much of the level's constrained loop order, and which of its fixed factors, are placed.
    std::uint8_t position = 0;
    std::uint8_t fixedDone = 0;

    void apply(Tensor tensor, ReuseSplit split)
    {
        demand[tensor].apply(split);
        energyPj += avoidableEnergyPj[tensor] * split.committed;
        avoidableEnergyPj[tensor] *= split.avoidable;
    }
};

/// Dominance must hold for any outer loops. For one tile, these are the most reuse and reduction that they can give.
struct DominanceRange {
    double leastWeightShare = 1;
    double leastOutputShare = 1;
    double mostReduction = 1;
};

/// `a` dominates `b` if it costs no more under any outer loops. Costs are linear in the share of avoidable demand that
/// those loops leave, so it is enough to compare the two ends of that share's range.
[[nodiscard]] inline bool dominates(const InnerPartial& a, const InnerPartial& b, const DominanceRange& range)
{
    constexpr double slack = 1 + 1e-14;
    const auto isNoMore = [](const Demand& x, const Demand& y, double least) {
        return x.at(1) <= y.at(1) * slack && x.at(least) <= y.at(least) * slack;
    };
    if (a.cycles > b.cycles * slack || !isNoMore(a.demand[Weights], b.demand[Weights], range.leastWeightShare) ||
        !isNoMore(a.demand[Outputs], b.demand[Outputs], range.leastOutputShare) || a.position > b.position ||
        a.fixedDone != b.fixedDone) {
        return false;
    }
    const auto worst = [](double excess, double least) { return std::max(excess, excess * least); };
    const double credit = b.creditPj - a.creditPj;
    double excessPj = worst(a.avoidableEnergyPj[Weights] - b.avoidableEnergyPj[Weights], range.leastWeightShare) +
                      worst(a.avoidableEnergyPj[Outputs] - b.avoidableEnergyPj[Outputs], range.leastOutputShare) +
                      std::max(credit, credit * range.mostReduction);
    if (a.inputReuse == b.inputReuse) {
        excessPj += worst(a.avoidableEnergyPj[Inputs] - b.avoidableEnergyPj[Inputs], a.leastInputShare);
        return a.energyPj + excessPj <= b.energyPj * slack &&
               isNoMore(a.demand[Inputs], b.demand[Inputs], a.leastInputShare);
    }
    excessPj += a.avoidableEnergyPj[Inputs] - b.avoidableEnergyPj[Inputs] * b.leastInputShare;
    return a.energyPj + excessPj <= b.energyPj * slack &&
           a.demand[Inputs].at(1) <= b.demand[Inputs].at(b.leastInputShare) * slack;
}

/// Adds the partial to a Pareto front, unless a member dominates it.
inline void addToFront(std::vector<InnerPartial>& front, const InnerPartial& partial, const DominanceRange& range)
{
    for (const InnerPartial& other : front) {
        if (dominates(other, partial, range)) {
            return;
        }
    }
    std::erase_if(front, [&](const InnerPartial& other) { return dominates(partial, other, range); });
    front.push_back(partial);
}

} // namespace accelscope::spatial
