#pragma once

#include "simulators/ipu/model/stage_model.h"

#include <limits>
#include <optional>

// Both searches are exact. The model must have at least as many blocks as stages.
namespace accelscope::ipu {

constexpr std::int64_t noLimit = std::numeric_limits<std::int64_t>::max();

/// Finds the split with the shortest cycle that fits, and of equals the leanest. It is empty if none fits with a
/// cycle shorter than `cycleLimitNs`. A sharded schedule does the same work in a row under any split, and is there to
/// save memory, so it gets the leanest that fits, whatever its cycle.
[[nodiscard]] std::optional<Split> bestSplit(const StageModel& model, std::int64_t cycleLimitNs = noLimit);

/// The split whose fullest IPU holds the least, whether or not it fits.
[[nodiscard]] Split leanestSplit(const StageModel& model);

} // namespace accelscope::ipu
