#pragma once

#include "core/model/machine_details.h"
#include "simulators/mobile_gpu/launch/inference.h"

namespace accelscope::mobile_gpu {

/// The causes after `overheadNs` add up to it exactly. The host's work counts only while the GPU idles for it.
struct Latency {
    std::int64_t totalNs = 0;
    std::int64_t queuedNs = 0;   ///< in which some kernel has been queued and has not started
    std::int64_t kernelNs = 0;   ///< as profiled
    std::int64_t overheadNs = 0; ///< the total less the kernels' time, as profiled or as run, whichever is shorter
    std::int64_t slowdownNs = 0; ///< what a kernel factor above 1 adds
    std::int64_t fixedNs = 0;
    std::int64_t copyNs = 0;
    std::int64_t enqueueNs = 0;
    std::int64_t flushNs = 0;
    std::int64_t submitNs = 0;
    std::int64_t batchNs = 0;
    std::int64_t waitNs = 0;
};

/// Plays one inference, kernel by kernel, through the host, the driver's queue and the GPU. One host thread feeds one
/// in-order queue, and the driver submits nothing until it is told to.
[[nodiscard]] Latency simulateInference(const Inference& inference, const FlushSchedule& schedule);

/// The same run as tracks of the host and the GPU, each cut at half of `maxSpans`. Items count kernels from 0.
[[nodiscard]] Timeline traceInference(const Inference& inference, const FlushSchedule& schedule, std::size_t maxSpans);

/// Each kernel waits from when it is queued until it starts, and is held until it is flushed.
[[nodiscard]] std::vector<Wait> queueWaits(const Inference& inference, const FlushSchedule& schedule);

} // namespace accelscope::mobile_gpu
