#pragma once

#include "simulators/batching/engine/batch.h"
#include "simulators/batching/hardware/cost_model.h"

namespace accelscope::batching {

/// Draws the passes as one track for each lane, in which an idle lane is blank. It stops before the first layer that
/// might pass the cap on spans.
class TimelineRecorder {
public:
    enum Category : std::int32_t { Work, Padding, WeightLoad, StateMove };

    TimelineRecorder(const CostModel& costs, std::int64_t maxSpans);

    void addPass(const Batch& batch, std::int64_t startNs, std::int64_t stateMoves);
    [[nodiscard]] Timeline take() { return std::move(m_timeline); }

private:
    void addLayer(const Batch& batch, std::int64_t startNs, std::int64_t stepNs, const LayerPhases& phases);
    void addSpan(std::int32_t lane, const Span& span);

    const CostModel& m_costs;
    std::int64_t m_spansLeft;
    Timeline m_timeline;
};

} // namespace accelscope::batching
