#pragma once

#include "simulators/ipu/model/stage_model.h"

namespace accelscope::ipu {

/// The parts of a step, which follow one another.
struct StepTime {
    std::int64_t inputWaitNs = 0;
    std::int64_t pipelineNs = 0;
    std::int64_t allReduceNs = 0;
    std::int64_t streamingNs = 0;
    std::int64_t updateNs = 0;

    [[nodiscard]] std::int64_t busyNs() const;
    [[nodiscard]] std::int64_t totalNs() const;
};

/// The time in which the hosts can prepare and send a step's input.
[[nodiscard]] std::int64_t inputNs(const System& system, const Design& design);

/// A reduce-scatter and an all-gather: 2 (members - 1) hops, each with one member's share of the bytes.
struct Ring {
    std::int64_t members = 1;
    double bytesFromEach = 0;
    double ns = 0;
};

/// A ring within each pod, and then a ring of pods over their gateways.
[[nodiscard]] std::array<Ring, 2> allReduceRings(const Hardware& hardware, const Design& design,
                                                 std::int64_t gradientBytes);
[[nodiscard]] std::int64_t allReduceNs(const Hardware& hardware, const Design& design, std::int64_t gradientBytes);

/// Adds to the pipeline's time what does not depend on the split.
[[nodiscard]] StepTime stepTime(const System& system, const Design& design, std::int64_t pipelineNs);
/// This one uses the closed forms.
[[nodiscard]] StepTime stepTime(const System& system, const Design& design, const Split& split);

[[nodiscard]] double samplesPerSecond(const Design& design, const StepTime& step);

/// The useful MACs at that throughput, over the IPUs' 16-bit peak. Training counts three for each forward one.
[[nodiscard]] double shareOfPeak(const System& system, const Design& design, double samplesPerS);

} // namespace accelscope::ipu
