#include "simulators/batching/engine/decoding.h"

#include "simulators/batching/engine/timeline_recorder.h"
#include "simulators/shared/requests/nanoseconds.h"

#include <algorithm>
#include <cmath>

namespace accelscope::batching {

Decoding::Decoding(const System& system, const Requests& requests, Policy& encoder, TimelineRecorder* timeline)
    : m_costs(*system.config.costs.decoder), m_trace(*system.config.trace), m_requests(requests), m_encoder(encoder),
      m_timeline(timeline),
      m_limits{std::vector<std::int64_t>(requests.size()), std::vector<std::int32_t>(requests.size())},
      m_plan(system, m_costs, m_limits, Sequences::Decoded,
             m_trace.outputLimit(static_cast<std::int32_t>(std::lround(m_trace.meanLength)))),
      m_outputs{.lengths = requests.outputs}, m_book(m_outputs), m_batch(m_costs.lanes, m_book)
{
}

void Decoding::admit(std::span<const RequestId> requests)
{
    for (const RequestId request : requests) {
        const auto number = static_cast<RequestId>(m_admitted.size());
        m_admitted.push_back(request);
        m_limits.arrivalNs[number] = m_requests.arrivalNs[request];
        m_limits.lengths[number] = m_trace.outputLimit(m_requests.lengths[request]);
        m_plan.book.setRemaining(number, m_limits.lengths[number]);
        m_book.markWaiting(request);
        m_plan.enqueue(number);
    }
}

void Decoding::follow(const Segment& planned, std::int64_t step)
{
    const RequestId request = m_admitted[planned.request];
    m_batch.addAt(planned.lane, step, request, std::min(planned.steps, m_book.remaining(request)));
}

/// No request joins the queue meanwhile, since the encoder stands still.
void Decoding::refill()
{
    const std::int64_t limit = m_plan.batch.refillLimit();
    while (limit > 0 && m_plan.book.waitingCount() > 0) {
        const std::int32_t lane = m_batch.shortestLane();
        const std::int64_t step = m_batch.laneSteps(lane);
        if (step >= limit || !m_plan.refill(lane, step, limit - step)) {
            return;
        }
        follow(m_plan.batch.segments().back(), step);
    }
}

/// A result leaves with its last token, unless the batch is padded.
std::int64_t Decoding::runPass(std::int64_t nowNs, Tally& tally)
{
    m_plan.form(nowNs);
    m_batch.clear();
    for (const Segment& planned : m_plan.batch.segments()) {
        follow(planned, 0);
    }
    if (m_plan.batch.isPadded()) {
        m_batch.pad();
    }
    refill();

    const std::vector<Segment>& segments = m_batch.segments();
    const Pass pass = passOf(m_batch, std::ranges::count_if(segments, [this](const Segment& segment) {
                                 return m_book.remaining(segment.request) > 0;
                             }));
    if (m_timeline != nullptr) {
        m_timeline->addPass(m_costs, m_batch, nowNs, pass.stateMoves());
    }
    const std::int64_t endNs = checkedAdd(nowNs, tally.addDecoderPass(pass));
    const double stepNs = static_cast<double>(endNs - nowNs - m_costs.leadNs()) / static_cast<double>(pass.steps);
    m_unfinished.clear();
    for (std::size_t index = 0; index < segments.size(); ++index) {
        const Segment& segment = segments[index];
        const RequestId number = m_plan.batch.segments()[index].request;
        if (m_book.remaining(segment.request) > 0) {
            m_book.markWaiting(segment.request);
            m_unfinished.push_back(number);
            continue;
        }
        const std::int64_t stepsAfter = m_batch.isPadded() ? 0 : pass.steps - segment.firstStep - segment.steps;
        const std::int64_t latencyNs =
            tally.complete(segment.request, endNs - roundedNs(static_cast<double>(stepsAfter) * stepNs));
        m_plan.book.setRemaining(number, 0);
        m_plan.policy->observe(number, latencyNs);
        m_encoder.observe(segment.request, latencyNs);
    }
    m_plan.requeue(m_unfinished);
    tally.endPass(endNs, segments.size());
    return endNs;
}

} // namespace accelscope::batching
