#include "simulators/mobile_gpu/launch/flush_rule.h"

#include <algorithm>

namespace accelscope::mobile_gpu {

std::optional<FlushSchedule> scheduleOf(const FlushRule& rule, const std::vector<Kernel>& kernels)
{
    FlushSchedule schedule{.blocks = rule.blocks};
    std::int64_t pending = 0;
    for (std::size_t index = 0; index < kernels.size(); ++index) {
        const Kernel& kernel = kernels[index];
        if (rule.counts == FlushRule::Counts::WorkGroups) {
            if (kernel.workGroups <= 0) {
                return std::nullopt;
            }
            pending += std::min(kernel.workGroups, rule.period);
        } else if (rule.counts == FlushRule::Counts::Kernels || kernel.endsLayer) {
            ++pending;
        }
        if ((rule.period > 0 && pending >= rule.period) || index + 1 == kernels.size()) {
            schedule.points.push_back(index + 1);
            pending = 0;
        }
    }
    return schedule;
}

} // namespace accelscope::mobile_gpu
