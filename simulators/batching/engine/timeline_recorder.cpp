#include "simulators/batching/engine/timeline_recorder.h"

namespace accelscope::batching {

TimelineRecorder::TimelineRecorder(const CostModel& costs, std::int64_t maxSpans)
    : m_costs(costs),
      m_timeline({.name = "lanes",
                  .categories = {{"Useful steps"}, {"Padding", true}, {"Weight load", true}, {"State transfer", true}},
                  .itemNoun = "Request"},
                 maxSpans)
{
    m_timeline.addTracks("Lane", 1, costs.lanes);
}

void TimelineRecorder::addPass(const Batch& batch, std::int64_t startNs, std::int64_t stateMoves)
{
    // A segment may bring a load, padding and a state transfer with it.
    const std::int64_t mostSpans = 4 * std::ssize(batch.segments());
    for (const LayerTiming& layer : m_costs.layers) {
        for (std::int64_t copy = 0; copy < layer.count; ++copy) {
            if (m_timeline.isCut()) {
                return;
            }
            if (mostSpans > m_timeline.spansLeft()) {
                m_timeline.cutAll();
                return;
            }
            const LayerPhases phases = m_costs.phases(layer, batch.steps(), stateMoves);
            addLayer(batch, startNs, layer, phases);
            startNs += phases.totalNs();
        }
    }
}

void TimelineRecorder::addLayer(const Batch& batch, std::int64_t startNs, const LayerTiming& layer,
                                const LayerPhases& phases)
{
    const std::int64_t firstStepNs = startNs + (m_costs.overlapsLoads ? 0 : layer.loadNs);
    const std::int64_t lastStepNs = firstStepNs + phases.computeNs;
    const std::int64_t stateNs = startNs + phases.stallNs + phases.computeNs;
    for (const Segment& segment : batch.segments()) {
        const auto lane = static_cast<std::size_t>(segment.lane);
        if (m_timeline.endNs(lane) <= startNs) {
            m_timeline.add(lane, {startNs, firstStepNs, WeightLoad});
        }
        const std::int64_t fromNs = firstStepNs + segment.firstStep * layer.stepNs();
        const std::int64_t toNs = fromNs + segment.steps * layer.stepNs();
        if (batch.isPadded()) {
            m_timeline.add(lane, {std::max(firstStepNs, m_timeline.endNs(lane)), fromNs, Padding});
        }
        m_timeline.add(lane, {fromNs, toNs, Work, static_cast<std::int32_t>(segment.request)});
        if (segment.firstStep + segment.steps == batch.laneSteps(segment.lane)) {
            m_timeline.add(lane, {toNs, batch.isPadded() ? lastStepNs : toNs, Padding});
            m_timeline.add(lane, {lastStepNs, stateNs, WeightLoad});
            m_timeline.add(lane, {stateNs, stateNs + phases.stateNs, StateMove});
        }
    }
}

} // namespace accelscope::batching
