#include "simulators/spatial/schedulers/exact/exact.h"

#include "simulators/spatial/schedulers/exact/branching.h"
#include "simulators/spatial/search/scheduler.h"

namespace accelscope::spatial {
namespace {

constexpr double mostTiles = 1 << 20;
constexpr std::int64_t warmUpSteps = 4000;
constexpr std::int64_t fallbackSteps = 300'000; ///< for a layer too large to prove; annealing gains little beyond them

bool exhaust(Effort& effort, const Lattice& lattice, bool breaksTie)
{
    const Goal goal(effort.search(), breaksTie);
    CoreTables tables(effort, lattice, goal);
    return tables.build() && branchAndBound(effort, lattice, goal, tables);
}

void searchExactly(Search& search, const RunSpec& /*spec*/)
{
    // The better the first schedule, the more the bounds cut.
    Annealer annealer(search);
    annealer.run(warmUpSteps);
    Effort effort(search, &annealer);
    if (!proveOptimum(effort)) {
        annealer.run(fallbackSteps);
    }
}

} // namespace

bool proveOptimum(Effort& effort)
{
    Search& search = effort.search();
    if (search.isOver() || Lattice::sizeFor(search.space().problem()) > mostTiles) {
        return false;
    }
    const Lattice lattice(search.space().problem());
    if (!search.isProved() && !exhaust(effort, lattice, false)) {
        return false;
    }
    search.markExhausted();
    return search.objective() != Objective::Latency || !search.outcome().best || exhaust(effort, lattice, true);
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
