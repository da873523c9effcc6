#pragma once

#include "simulators/batching/engine/stage.h"
#include "simulators/batching/engine/tally.h"

namespace accelscope::batching {

/// Runs the decoder's passes. Its policy plans with limits in place of lengths, in a book and a batch of its own. What
/// really runs is kept apart, so the policy learns that a request has ended only at that step.
class Decoding {
public:
    /// `encoder` is told of results too.
    Decoding(const System& system, const Requests& requests, Policy& encoder, TimelineRecorder* timeline);

    /// The encoder has finished these requests.
    void admit(std::span<const RequestId> requests);
    [[nodiscard]] std::int64_t startNs(std::int64_t nowNs) const { return m_plan.startNs(nowNs); }
    [[nodiscard]] bool fillsLanes() const
    {
        return m_plan.book.waitingCount() >= static_cast<std::size_t>(m_costs.lanes);
    }
    /// Returns the time at which it ends.
    std::int64_t runPass(std::int64_t nowNs, Tally& tally);

private:
    /// Runs as much of a planned segment as its request needs, once the lane is free and `step` has come.
    void follow(const Segment& planned, std::int64_t step);
    void refill();

    const CostModel& m_costs;
    const Trace& m_trace;
    const Requests& m_requests;
    Policy& m_encoder;
    TimelineRecorder* m_timeline;

    // The policy numbers requests in the order of their admission.
    Requests m_limits;
    std::vector<RequestId> m_admitted; ///< the run's own number for each
    Stage m_plan;

    Requests m_outputs;
    RequestBook m_book;
    Batch m_batch; ///< has a segment for each of the plan's, in the same order
    std::vector<RequestId> m_unfinished;
};

} // namespace accelscope::batching
