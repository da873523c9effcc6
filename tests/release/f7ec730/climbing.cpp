#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/mutator.h"
#include "simulators/spatial/search/scheduler.h"

namespace accelscope::spatial {

Scheduler climbingScheduler()
{
    return {.name = "climbing",
            .label = "Hill climbing",
            .help = "Changes the best schedule at random, and keeps what is better.",
            .defaultSteps = 10'000,
            .run = [](Search& search, const RunSpec& /*spec*/) {
                Mutator mutator(search.space(), search.random());
                const Schedule first = greedySchedule(search.space());
                search.evaluate(first);
                while (!search.isOver()) {
                    Schedule candidate = search.outcome().best.value_or(first);
                    (void)mutator.mutate(candidate);
                    search.evaluate(candidate);
                }
            }};
}

} // namespace accelscope::spatial
