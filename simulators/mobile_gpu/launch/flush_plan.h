#pragma once

#include "simulators/mobile_gpu/launch/inference.h"

#include <functional>
#include <optional>

namespace accelscope::mobile_gpu {

/// The flush points of least latency, exactly; of equals, a schedule with the fewest flushes. It takes O(n) memory, and
/// O(n) time for each number of batches that could be best. `checkpoint` is called between those, and may throw.
[[nodiscard]] FlushSchedule planFlushes(const Inference& inference, const std::function<void()>& checkpoint = {});

/// A rule says when an engine flushes on one family of GPUs.
struct FlushRule {
    enum class Counts { Kernels, Layers, WorkGroups };

    std::string name;
    std::string label;
    std::int64_t period = 0; ///< it flushes once so many have been queued; 0 for only at the end
    Counts counts = Counts::Kernels;
    bool blocks = false;
};

/// Empty if the rule counts work groups, and those of a kernel are unknown.
[[nodiscard]] std::optional<FlushSchedule> scheduleOf(const FlushRule& rule, const std::vector<Kernel>& kernels);

} // namespace accelscope::mobile_gpu
