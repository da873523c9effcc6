#pragma once

#include "simulators/mobile_gpu/launch/simulation.h"
#include "simulators/mobile_gpu/mobile_gpu_config.h"

namespace accelscope::mobile_gpu {

/// One way to flush, simulated.
struct Alternative {
    std::string name; ///< as a value of `period`
    std::string label;
    FlushSchedule schedule;
    Latency latency;
    std::size_t period = 0; ///< 0 unless it is a fixed period that does not block
    double speedup = 1;     ///< over the engine's rule
};

/// Every way to flush one inference, whichever the run asks for.
struct FlushComparison {
    Inference inference;
    Sensitivity sensitivity;
    /// The engine's rule, the best period, the plan, a flush at the end, then the other rules that can be followed.
    std::vector<Alternative> alternatives;

    [[nodiscard]] const PeriodCurve& curve() const { return sensitivity.outcomes.front().curve; }
    [[nodiscard]] const Alternative& engine() const { return alternatives[0]; }
    [[nodiscard]] const Alternative& best() const { return alternatives[1]; }
    [[nodiscard]] const Alternative& planned() const { return alternatives[2]; }
};

[[nodiscard]] FlushComparison compareAlternatives(const Config& config, RunContext& context);

/// It is empty for a rule that needs work groups, which the kernels lack.
[[nodiscard]] std::optional<FlushSchedule> chosenSchedule(const FlushChoice& choice, const FlushComparison& comparison);

} // namespace accelscope::mobile_gpu
