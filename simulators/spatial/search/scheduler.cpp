#include "simulators/spatial/search/scheduler.h"

#include "core/base/collections.h"

#include <stdexcept>

// One line a scheduler: the function that describes it. The first is the default.
// clang-format off
#define SCHEDULERS(ENTRY) \
    ENTRY(exactScheduler) \
    ENTRY(ceibaScheduler) \
    ENTRY(bestEpisodeScheduler) \
    ENTRY(ppoScheduler) \
    ENTRY(cosaScheduler) \
    ENTRY(gammaScheduler) \
    ENTRY(annealingScheduler) \
    ENTRY(geneticScheduler) \
    ENTRY(randomScheduler) \
    ENTRY(greedyScheduler) \
    /* end of the list */
// clang-format on

#define DECLARE(function) Scheduler function();
#define CALL(function) function(),

namespace accelscope::spatial {

SCHEDULERS(DECLARE)

const std::vector<Scheduler>& allSchedulers()
{
    static const std::vector<Scheduler> schedulers{SCHEDULERS(CALL)};
    return schedulers;
}

const Scheduler& schedulerNamed(std::string_view name)
{
    const Scheduler* found = findBy(allSchedulers(), name, &Scheduler::name);
    if (found == nullptr) {
        throw std::logic_error("no scheduler is named " + std::string(name));
    }
    return *found;
}

} // namespace accelscope::spatial
