#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/scheduler.h"

namespace accelscope::spatial {

Scheduler randomScheduler()
{
    return {.name = "random",
            .label = "Random",
            .help = "Independent samples that are valid by construction, and fill the array first.",
            .defaultSteps = 20'000,
            .run = [](Search& search, const RunSpec& /*spec*/) {
                Draft draft(search.space());
                while (!search.isOver()) {
                    search.evaluate(randomSchedule(search.space(), draft, search.random()));
                }
            }};
}

} // namespace accelscope::spatial
