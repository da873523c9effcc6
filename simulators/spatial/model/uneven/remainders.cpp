#include "simulators/spatial/model/uneven/remainders.h"

#include "core/base/checked.h"

#include <algorithm>
#include <limits>

namespace accelscope::spatial {

void cutToSize(Schedule& schedule, const Problem& problem, Mask dimensions)
{
    Mask& uneven = schedule.back().uneven;
    for (const Dimension dimension : dimensionsIn(dimensions)) {
        const std::int64_t size = problem.sizes[dimension];
        std::int64_t extent = 1;
        for (LevelSchedule& level : schedule) {
            for (std::int64_t* factor : {&level.spatial[dimension], &level.temporal[dimension]}) {
                if (extent * *factor > size) {
                    *factor = ceilDiv(size, extent);
                }
                extent *= *factor;
            }
        }
        uneven = extent > size ? uneven | bit(dimension) : uneven & ~bit(dimension);
    }
}

Schedule lastBoundsOf(const Schedule& schedule, const Problem& problem)
{
    // They are the digits of the last index, in the mixed radix of the full bounds, each plus 1.
    Schedule last = schedule;
    for (const Dimension dimension : dimensionsIn(schedule.back().uneven)) {
        std::int64_t index = problem.sizes[dimension] - 1;
        for (LevelSchedule& level : last) {
            for (std::int64_t* bound : {&level.spatial[dimension], &level.temporal[dimension]}) {
                const std::int64_t digit = index % *bound;
                index /= *bound;
                *bound = digit + 1;
            }
        }
    }
    return last;
}

std::int64_t coveredSize(const Schedule& schedule, const Schedule& lastBounds, Dimension dimension)
{
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max() / 2;
    std::int64_t index = 0;
    for (std::size_t level = schedule.size(); level-- > 0;) {
        for (const auto loops : {&LevelSchedule::temporal, &LevelSchedule::spatial}) {
            const std::int64_t bound = (schedule[level].*loops)[dimension];
            if (index > most / bound) {
                return most;
            }
            index = index * bound + (lastBounds[level].*loops)[dimension] - 1;
        }
    }
    return index + 1;
}

} // namespace accelscope::spatial
