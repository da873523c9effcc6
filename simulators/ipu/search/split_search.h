#pragma once

#include "simulators/ipu/model/stage_model.h"

#include <optional>

// Both searches are exact. The model must have at least as many blocks as stages.
namespace accelscope::ipu {

/// Of the splits that fit, one with the shortest cycle; empty if none fits. A sharded schedule does the same work in a
/// row under any split, and is there to save memory, so it gets the leanest.
[[nodiscard]] std::optional<Split> bestSplit(const StageModel& model);

/// The split whose fullest IPU holds the least, whether or not it fits.
[[nodiscard]] Split leanestSplit(const StageModel& model);

} // namespace accelscope::ipu
