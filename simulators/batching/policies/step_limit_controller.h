#pragma once

#include "simulators/batching/hardware/cost_model.h"

namespace accelscope::batching {

/// E-BATCH's dynamic control. Energy falls as the step limit N rises, so it picks the highest N at which a model of
/// the tail latency stays within the target. The model's inputs, and a correction to it, come only from requests that
/// have already arrived or completed. The design is ours; docs/simulators/batching.md gives the equations.
class StepLimitController {
public:
    StepLimitController(const CostModel& costs, double targetNs);

    void observeArrival(std::int32_t length);
    void observeLatency(std::int64_t latencyNs);

    /// Gives N for the batch that is about to form.
    [[nodiscard]] std::int64_t stepLimit(std::size_t waiting) const;

private:
    [[nodiscard]] double limitWithinTarget(double queueSteps) const;

    double m_lanes;
    double m_stepNs; ///< through all layers
    double m_aimNs;
    double m_loadSteps = 0;  ///< the time of a pass's weight loads and state transfers, in steps
    double m_ampleSteps = 0; ///< the limit past which almost nothing is left to save

    double m_arrivals = 0;
    double m_meanLength = 0;
    double m_meanSquareLength = 0;
    double m_trust = 1; ///< the share of the aim that the model may fill
};

} // namespace accelscope::batching
