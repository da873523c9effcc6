#include "simulators/spatial/search/scheduler.h"

namespace accelscope::spatial {

Scheduler ppoScheduler();

Scheduler ceibaScheduler()
{
    Scheduler scheduler = ppoScheduler();
    scheduler.name = "ceiba";
    scheduler.label = "Ceiba";
    return scheduler;
}

} // namespace accelscope::spatial
