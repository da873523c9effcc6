#pragma once

#include "simulators/batching/engine/request_book.h"

#include <algorithm>

namespace accelscope::batching {

constexpr std::int32_t maxLanes = 4096;

/// Steps of one request that a lane runs in a row.
struct Segment {
    RequestId request = 0;
    std::int32_t lane = 0;
    std::int64_t firstStep = 0;
    std::int32_t steps = 0;
};

/// The lanes' schedule for one pass through the network. Every layer follows it, and takes as many steps as the
/// longest lane. Its cost in time grows with the requests in it, not with the lanes.
class Batch {
public:
    Batch(std::int32_t lanes, RequestBook& requests);

    /// Appends a waiting request's next steps to a lane: from 1 to all that remain. Throws std::logic_error otherwise.
    /// A request that cannot be split runs whole. A decoder's may end sooner, and the lane's next then starts at once.
    void add(std::int32_t lane, RequestId request, std::int32_t steps) { addAt(lane, 0, request, steps); }
    /// The lanes that are in use compute filler when they have no work, until the longest ends.
    void pad() { m_isPadded = true; }
    /// During the first layer, a lane that runs dry before this step asks Policy::refill for more.
    void allowRefills(std::int64_t stepLimit) { m_refillLimit = stepLimit; }

    [[nodiscard]] std::int32_t lanes() const { return static_cast<std::int32_t>(m_laneSteps.size()); }
    [[nodiscard]] std::int64_t laneSteps(std::int32_t lane) const
    {
        return m_laneSteps[static_cast<std::size_t>(lane)];
    }
    /// Finds the first of the lanes with the fewest steps.
    [[nodiscard]] std::int32_t shortestLane();
    /// The batch is as long as its longest lane.
    [[nodiscard]] std::int64_t steps() const { return m_steps; }

    // The rest is for the engine.

    /// Works as add does, but the lane idles until `earliestStep` if it is free before.
    void addAt(std::int32_t lane, std::int64_t earliestStep, RequestId request, std::int32_t steps)
    {
        if (lane < 0 || lane >= lanes() || !m_requests.isWaiting(request) || steps < 1 ||
            steps > m_requests.remaining(request)) {
            refuse(lane, request, steps);
        }
        steps = m_requests.canSplit() ? steps : m_requests.remaining(request);
        m_restores += m_requests.remaining(request) < m_requests.length(request) ? 1 : 0;
        m_requests.take(request, steps);
        std::int64_t& end = m_laneSteps[static_cast<std::size_t>(lane)];
        m_isInOrder = m_isInOrder && lane <= m_usedLanes;
        m_usedLanes += end == 0 ? 1 : 0;
        Segment& segment = m_segments.emplace_back();
        segment = {request, lane, std::max(end, earliestStep), steps};
        end = segment.firstStep + steps;
        m_steps = std::max(m_steps, end);
        m_usefulSteps += steps;
        if (m_hasMinTree) {
            updateMinTree(lane);
        }
    }
    void clear();

    /// The segments of one lane are in order of time.
    [[nodiscard]] const std::vector<Segment>& segments() const { return m_segments; }
    [[nodiscard]] std::int64_t usefulSteps() const { return m_usefulSteps; }
    [[nodiscard]] bool isPadded() const { return m_isPadded; }
    [[nodiscard]] std::int64_t paddingSteps() const { return m_isPadded ? m_usedLanes * m_steps - m_usefulSteps : 0; }
    [[nodiscard]] std::int64_t refillLimit() const { return m_refillLimit; }
    /// Counts the requests that go on from an earlier pass.
    [[nodiscard]] std::int64_t restores() const { return m_restores; }

private:
    [[noreturn]] void refuse(std::int32_t lane, RequestId request, std::int32_t steps) const;
    void updateMinTree(std::int32_t lane);

    RequestBook& m_requests;
    std::vector<Segment> m_segments;
    std::vector<std::int64_t> m_laneSteps;
    std::int64_t m_steps = 0;
    std::int64_t m_usefulSteps = 0;
    std::int64_t m_restores = 0;
    std::int64_t m_refillLimit = 0;
    std::int32_t m_usedLanes = 0;
    bool m_isPadded = false;
    bool m_isInOrder = true; ///< the lanes in use are the first ones
    /// This tree of minima over steps * maxLanes + lane is built only once no lane is known to be empty.
    std::vector<std::int64_t> m_minTree;
    bool m_hasMinTree = false;
};

} // namespace accelscope::batching
