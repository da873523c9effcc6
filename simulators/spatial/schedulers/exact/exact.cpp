#include "simulators/spatial/schedulers/exact/exact.h"

#include "simulators/spatial/schedulers/exact/branch_and_bound.h"
#include "simulators/spatial/search/scheduler.h"

namespace accelscope::spatial {
namespace {

constexpr double mostTiles = 1 << 20;
constexpr std::int64_t warmUpSteps = 4000;
constexpr std::int64_t fallbackSteps = 300'000; ///< for a layer too large to prove; annealing gains little beyond them

bool exhaust(StepBudget& budget, const TileLattice& lattice, bool breaksTie)
{
    const PruneThreshold threshold(budget.search(), breaksTie);
    InnerTables tables(budget, lattice, threshold);
    return tables.build() && branchAndBound(budget, lattice, threshold, tables);
}

void searchExactly(Search& search, const RunSpec& /*spec*/)
{
    // Annealing gives the first incumbent. The better that is, the more the bounds prune.
    Annealer annealer(search);
    annealer.run(warmUpSteps);
    StepBudget budget(search, &annealer);
    if (!proveOptimum(budget)) {
        annealer.run(fallbackSteps);
    }
}

} // namespace

bool proveOptimum(StepBudget& budget)
{
    Search& search = budget.search();
    if (search.isOver() || TileLattice::sizeFor(search.space().problem()) > mostTiles) {
        return false;
    }
    const TileLattice lattice(search.space().problem());
    if (!search.isProved() && !exhaust(budget, lattice, false)) {
        return false;
    }
    search.markExhausted();
    return search.objective() != Objective::Latency || !search.outcome().best || exhaust(budget, lattice, true);
}

Scheduler exactScheduler()
{
    return {.name = "exact",
            .label = "Exact",
            .help =
                "Branch and bound: the optimum with its proof, or at the budget's end the best found and the gap left.",
            .defaultSteps = 5'000'000,
            .run = searchExactly};
}

} // namespace accelscope::spatial
