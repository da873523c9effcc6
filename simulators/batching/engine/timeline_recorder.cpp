#include "simulators/batching/engine/timeline_recorder.h"

namespace accelscope::batching {

TimelineRecorder::TimelineRecorder(const CostModel& costs, std::int64_t maxSpans)
    : m_costs(costs), m_spansLeft(maxSpans),
      m_timeline{.name = "lanes",
                 .categories = {{"Useful steps"}, {"Padding", true}, {"Weight load", true}, {"State transfer", true}},
                 .itemNoun = "Request"}
{
    for (std::int32_t lane = 1; lane <= costs.lanes; ++lane) {
        m_timeline.tracks.push_back({.name = "Lane " + std::to_string(lane)});
    }
}

void TimelineRecorder::addPass(const Batch& batch, std::int64_t startNs, std::int64_t stateMoves)
{
    // A segment may bring a load, padding and a state transfer with it.
    const std::int64_t mostSpans = 4 * std::ssize(batch.segments());
    for (const LayerTiming& layer : m_costs.layers) {
        for (std::int64_t copy = 0; copy < layer.count; ++copy) {
            m_timeline.isCut = m_timeline.isCut || mostSpans > m_spansLeft;
            if (m_timeline.isCut) {
                return;
            }
            const LayerPhases phases = m_costs.phases(layer, batch.steps(), stateMoves);
            addLayer(batch, startNs, layer.stepNs, phases);
            startNs += phases.stallNs + phases.computeNs + phases.stateNs;
        }
    }
}

void TimelineRecorder::addLayer(const Batch& batch, std::int64_t startNs, std::int64_t stepNs,
                                const LayerPhases& phases)
{
    const std::int64_t firstStepNs = startNs + (m_costs.overlapsLoads ? 0 : phases.stallNs);
    const std::int64_t lastStepNs = firstStepNs + phases.computeNs;
    const std::int64_t stateNs = startNs + phases.stallNs + phases.computeNs;
    for (const Segment& segment : batch.segments()) {
        const std::int32_t lane = segment.lane;
        const std::vector<Span>& spans = m_timeline.tracks[static_cast<std::size_t>(lane)].spans;
        if (spans.empty() || spans.back().endNs <= startNs) {
            addSpan(lane, {startNs, firstStepNs, WeightLoad});
        }
        const std::int64_t fromNs = firstStepNs + segment.firstStep * stepNs;
        const std::int64_t toNs = fromNs + segment.steps * stepNs;
        if (batch.isPadded()) {
            addSpan(lane, {spans.empty() ? firstStepNs : std::max(firstStepNs, spans.back().endNs), fromNs, Padding});
        }
        addSpan(lane, {fromNs, toNs, Work, static_cast<std::int32_t>(segment.request)});
        if (segment.firstStep + segment.steps == batch.laneSteps(lane)) {
            addSpan(lane, {toNs, batch.isPadded() ? lastStepNs : toNs, Padding});
            addSpan(lane, {lastStepNs, stateNs, WeightLoad});
            addSpan(lane, {stateNs, stateNs + phases.stateNs, StateMove});
        }
    }
}

void TimelineRecorder::addSpan(std::int32_t lane, const Span& span)
{
    if (span.endNs > span.startNs && m_spansLeft > 0) {
        m_timeline.tracks[static_cast<std::size_t>(lane)].spans.push_back(span);
        --m_spansLeft;
    }
}

} // namespace accelscope::batching
