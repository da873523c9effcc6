#include "simulators/batching/engine/timeline_recorder.h"

namespace accelscope::batching {

TimelineRecorder::TimelineRecorder(const CostModel& costs, std::int64_t maxSpans)
    : m_timeline({.name = "lanes",
                  .categories = {{"Useful steps"}, {"Padding", true}, {"Weight load", true}, {"State transfer", true}},
                  .itemNoun = "Request"},
                 maxSpans),
      m_phases({.categories = {{"Computing"}, {"Padding", true}, {"Loading weights", true}, {"Moving state", true}},
                .tracks = {{}},
                .itemNoun = "layer"},
               maxSpans)
{
    m_timeline.addTracks("Lane", 1, costs.lanes);
}

void TimelineRecorder::addPass(const CostModel& costs, const Batch& batch, std::int64_t startNs,
                               std::int64_t stateMoves)
{
    if (isCut()) {
        return;
    }
    // A segment may bring a load, padding and a state transfer with it.
    const std::int64_t mostSpans = 4 * std::ssize(batch.segments());
    const std::int64_t laneSteps = costs.poweredSteps(batch.steps(), batch.usefulSteps(), batch.paddingSteps());
    addVisits(costs, batch, startNs,
              checkedAdd(startNs, costs.passPhases(batch.steps(), stateMoves, laneSteps).totalNs()));
    for (const Turn& turn : costs.turns) {
        if (mostSpans > m_timeline.spansLeft()) {
            m_timeline.cutAll();
            return;
        }
        const LayerTiming& layer = costs.layers[turn.part];
        const LayerPhases phases = costs.phases(layer, batch.steps(), stateMoves, laneSteps);
        const std::int64_t leadNs = costs.overlapsLoads ? 0 : layer.loadNs;
        addLayer(batch, startNs, leadNs, layer.stepNs(), phases);
        addPhases(turn.layer, startNs, leadNs, phases);
        startNs += phases.totalNs();
    }
}

void TimelineRecorder::addVisits(const CostModel& costs, const Batch& batch, std::int64_t startNs, std::int64_t endNs)
{
    for (const Segment& segment : batch.segments()) {
        const std::int64_t laterNs = costs.leadNs() + segment.firstStep * costs.layers.front().stepNs();
        m_visits.push_back({segment.request, segment.steps, startNs + (segment.firstStep > 0 ? laterNs : 0), endNs});
    }
}

void TimelineRecorder::addPhases(std::int32_t layer, std::int64_t startNs, std::int64_t leadNs,
                                 const LayerPhases& phases)
{
    const std::int64_t stateNs = startNs + phases.stallNs + phases.computeNs;
    m_phases.add(0, {startNs, startNs + leadNs, WeightLoad, layer});
    m_phases.add(0, {startNs + leadNs, startNs + leadNs + phases.computeNs, Work, layer});
    m_phases.add(0, {startNs + leadNs + phases.computeNs, stateNs, WeightLoad, layer});
    m_phases.add(0, {stateNs, stateNs + phases.stateNs, StateMove, layer});
}

std::vector<Wait> TimelineRecorder::waits(const Requests& requests) const
{
    const std::int64_t endNs = m_phases.endNs(0);
    const auto arrived = std::ranges::upper_bound(requests.arrivalNs, endNs) - requests.arrivalNs.begin();
    std::vector<std::int64_t> readyNs(requests.arrivalNs.begin(), requests.arrivalNs.begin() + arrived);
    std::vector<std::int32_t> remaining(requests.lengths.begin(), requests.lengths.begin() + arrived);
    for (std::size_t request = 0; !requests.outputs.empty() && request < remaining.size(); ++request) {
        remaining[request] += requests.outputs[request];
    }
    std::vector<Wait> waits;
    const auto addWait = [&](std::size_t request, std::int64_t untilNs) {
        if (untilNs > readyNs[request] && remaining[request] > 0 && waits.size() < mostWaits) {
            waits.push_back({.startNs = readyNs[request],
                             .lengthNs = untilNs - readyNs[request],
                             .item = static_cast<int>(request),
                             .size = remaining[request]});
        }
    };
    for (const Visit& visit : m_visits) {
        if (visit.request < readyNs.size()) {
            addWait(visit.request, std::min(visit.takenNs, endNs));
            remaining[visit.request] -= visit.steps;
            readyNs[visit.request] = visit.passEndNs;
        }
    }
    for (std::size_t request = 0; request < readyNs.size(); ++request) {
        addWait(request, endNs);
    }
    std::ranges::sort(waits, {}, [](const Wait& wait) { return std::pair(wait.startNs, wait.item); });
    return waits;
}

void TimelineRecorder::addLayer(const Batch& batch, std::int64_t startNs, std::int64_t leadNs, std::int64_t stepNs,
                                const LayerPhases& phases)
{
    const std::int64_t firstStepNs = startNs + leadNs;
    const std::int64_t lastStepNs = firstStepNs + phases.computeNs;
    const std::int64_t stateNs = startNs + phases.stallNs + phases.computeNs;
    for (const Segment& segment : batch.segments()) {
        const auto lane = static_cast<std::size_t>(segment.lane);
        if (m_timeline.endNs(lane) <= startNs) {
            m_timeline.add(lane, {startNs, firstStepNs, WeightLoad});
        }
        const std::int64_t fromNs = firstStepNs + segment.firstStep * stepNs;
        const std::int64_t toNs = fromNs + segment.steps * stepNs;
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
