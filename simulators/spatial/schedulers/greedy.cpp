#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/scheduler.h"

namespace accelscope::spatial {

Scheduler greedyScheduler()
{
    return {.name = "greedy",
            .label = "Greedy",
            .help = "One schedule, without a search: it fills the array, then the buffers from the inside out.",
            .usesChance = false,
            .run = [](Search& search, const RunSpec& /*spec*/) { search.evaluate(greedySchedule(search.space())); }};
}

} // namespace accelscope::spatial
