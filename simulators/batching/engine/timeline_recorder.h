#pragma once

#include "core/model/timeline_builder.h"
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
    [[nodiscard]] Timeline take() { return m_timeline.take(); }

private:
    void addLayer(const Batch& batch, std::int64_t startNs, const LayerTiming& layer, const LayerPhases& phases);

    const CostModel& m_costs;
    TimelineBuilder m_timeline;
};

} // namespace accelscope::batching
