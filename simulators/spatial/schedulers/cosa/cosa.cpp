#include "simulators/spatial/schedulers/cosa/solver.h"
#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/scheduler.h"

namespace accelscope::spatial {
namespace {

void scheduleByCosa(Search& search, const RunSpec& /*spec*/)
{
    constexpr int mostTightenings = 5;
    const std::function<bool()> keepGoing = [&] { return search.keepGoing(); };
    cosa::Program program(search.space());
    std::optional<cosa::Solution> solution = cosa::solve(program, keepGoing);
    for (int round = 0; solution && program.tighten(solution->schedule); ++round) {
        solution = round < mostTightenings ? cosa::solve(program, keepGoing) : std::nullopt;
    }
    if (!solution) {
        program.dropShares();
        solution = cosa::solve(program, keepGoing);
    }
    if (solution) {
        search.evaluate(Draft(search.space()).finish(solution->schedule));
    }
}

} // namespace

Scheduler cosaScheduler()
{
    return {.name = "cosa",
            .label = "CoSA",
            .help = "One schedule, without the cost model: the optimum of CoSA's own objective, which fills the array "
                    "and the buffers, and limits traffic.",
            .usesChance = false,
            .run = scheduleByCosa};
}

} // namespace accelscope::spatial
