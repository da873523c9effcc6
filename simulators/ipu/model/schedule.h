#pragma once

#include "simulators/ipu/model/design.h"

#include <algorithm>
#include <array>
#include <functional>

// IPUs move in lock step. A pipeline cycle has two slots, whose lengths are fixed when the program is compiled: each
// has room for the slowest pass of the kinds that it holds, also while the pipeline fills and drains.
namespace accelscope::ipu {

/// These times are of one micro-batch on one IPU, and include sending its result.
struct PassTimes {
    std::int64_t forwardNs = 0;
    std::int64_t backwardNs = 0; ///< with recomputation; 0 in inference
};

/// How long the two slots must be for one stage. Interleaved, each holds forward and backward passes, so they are
/// equal.
[[nodiscard]] inline std::array<std::int64_t, 2> slotsFor(const Design& design, const PassTimes& times)
{
    if (design.isTraining && design.schedule == Schedule::Interleaved && design.stages > 1) {
        const std::int64_t longerNs = std::max(times.forwardNs, times.backwardNs);
        return {longerNs, longerNs};
    }
    return {times.forwardNs, times.backwardNs};
}

// Closed forms, for the search.

/// The stages that a micro-batch passes: the last forward and the first backward one count as one.
[[nodiscard]] std::int64_t pipelineDepth(const Design& design);
/// How many micro-batches an IPU holds at once.
[[nodiscard]] std::int64_t stashDepth(const Design& design, std::size_t stage);
/// The time of a step's micro-batches, if the slots of a cycle last `cycleNs` together.
[[nodiscard]] std::int64_t pipelineNs(const Design& design, std::int64_t cycleNs);
[[nodiscard]] std::array<std::int64_t, 2> slotLengths(const Design& design, const std::vector<PassTimes>& stages);
/// A cycle is both slots or, when sharded, all passes of one micro-batch.
[[nodiscard]] std::int64_t cycleNs(const Design& design, const std::vector<PassTimes>& stages);

// The simulation, for the result.

struct Pass {
    std::size_t stage = 0;
    std::int64_t microBatch = 0;
    bool isBackward = false;
    std::int64_t startNs = 0;
    std::int64_t slotNs = 0; ///< it waits for the rest of this
};

struct PipelineRun {
    std::int64_t totalNs = 0;
    std::int64_t firstResultNs = 0; ///< when the first micro-batch's last forward pass has had its slot
    std::int64_t slotCount = 0;
    std::int64_t passes = 0;               ///< on all IPUs
    std::vector<std::int64_t> occupiedNs;  ///< for each IPU, the slots in which it had a pass
    std::vector<std::int64_t> stashDepths; ///< the most micro-batches between their forward and backward pass

    /// The share of all IPUs' slots that hold a pass.
    [[nodiscard]] double utilization() const;
};

/// Plays a step: in each slot an IPU runs the pass that the slot is for, if its input has arrived. `onPass`, which may
/// be empty, hears of them in order of time.
[[nodiscard]] PipelineRun simulatePipeline(const Design& design, const std::vector<PassTimes>& stages,
                                           const std::function<void(const Pass&)>& onPass = {});

} // namespace accelscope::ipu
