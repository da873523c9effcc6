#pragma once

#include "core/model/machine_details.h"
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

    /// `costs` are the stack's or the decoder's.
    void addPass(const CostModel& costs, const Batch& batch, std::int64_t startNs, std::int64_t stateMoves);
    [[nodiscard]] bool isCut() const { return m_timeline.isCut(); }
    [[nodiscard]] Timeline take() { return m_timeline.take(); }
    /// Gives one track of the layer that all lanes are in, counted from 1.
    [[nodiscard]] Timeline takePhases() { return m_phases.take(); }
    /// A request waits from its arrival, or from the end of a pass that left it unfinished, until a lane takes it.
    [[nodiscard]] std::vector<Wait> waits(const Requests& requests) const;

private:
    struct Visit {
        RequestId request = 0;
        std::int32_t steps = 0;
        std::int64_t takenNs = 0;
        std::int64_t passEndNs = 0;
    };

    void addVisits(const CostModel& costs, const Batch& batch, std::int64_t startNs, std::int64_t endNs);
    void addPhases(std::int32_t layer, std::int64_t startNs, std::int64_t leadNs, const LayerPhases& phases);
    void addLayer(const Batch& batch, std::int64_t startNs, std::int64_t leadNs, std::int64_t stepNs,
                  const LayerPhases& phases);

    TimelineBuilder m_timeline;
    TimelineBuilder m_phases;
    std::vector<Visit> m_visits;
};

} // namespace accelscope::batching
