#include "simulators/spatial/search/annealer.h"
#include "simulators/spatial/search/scheduler.h"

namespace accelscope::spatial {

Scheduler annealingScheduler()
{
    return {.name = "annealing",
            .label = "Annealing",
            .help = "Simulated annealing over factors, orders and bypasses, in rounds that grow longer.",
            .defaultSteps = 50'000,
            .run = [](Search& search, const RunSpec& /*spec*/) {
                Annealer(search).run(std::numeric_limits<std::int64_t>::max());
            }};
}

} // namespace accelscope::spatial
