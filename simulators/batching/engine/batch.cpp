#include "simulators/batching/engine/batch.h"

#include <fmt/core.h>

#include <stdexcept>

namespace accelscope::batching {

Batch::Batch(std::int32_t lanes, RequestBook& requests)
    : m_requests(requests), m_laneSteps(static_cast<std::size_t>(lanes)), m_minTree(2 * m_laneSteps.size())
{
}

std::int32_t Batch::shortestLane()
{
    if (m_isInOrder && m_usedLanes < lanes()) {
        return m_usedLanes;
    }
    if (!m_hasMinTree) {
        const std::size_t count = m_laneSteps.size();
        for (std::size_t lane = 0; lane < count; ++lane) {
            m_minTree[count + lane] = m_laneSteps[lane] * maxLanes + static_cast<std::int64_t>(lane);
        }
        for (std::size_t node = count - 1; node > 0; --node) {
            m_minTree[node] = std::min(m_minTree[2 * node], m_minTree[2 * node + 1]);
        }
        m_hasMinTree = true;
    }
    return static_cast<std::int32_t>(m_minTree[1] % maxLanes);
}

void Batch::updateMinTree(std::int32_t lane)
{
    std::size_t node = m_laneSteps.size() + static_cast<std::size_t>(lane);
    std::int64_t least = laneSteps(lane) * maxLanes + lane;
    for (; node > 1; node /= 2) {
        m_minTree[node] = least;
        least = std::min(least, m_minTree[node ^ 1]);
    }
    m_minTree[1] = least;
}

void Batch::clear()
{
    for (const Segment& segment : m_segments) {
        m_laneSteps[static_cast<std::size_t>(segment.lane)] = 0;
    }
    m_segments.clear();
    m_steps = m_usefulSteps = m_restores = m_refillLimit = m_usedLanes = 0;
    m_isPadded = m_hasMinTree = false;
    m_isInOrder = true;
}

void Batch::refuse(std::int32_t lane, RequestId request, std::int32_t steps) const
{
    if (!m_requests.isWaiting(request)) {
        throw std::logic_error(fmt::format("the policy scheduled request {}, which is not waiting", request));
    }
    throw std::logic_error(
        fmt::format("the policy gave {} steps of request {} to lane {}; it has {} left, and there are "
                    "{} lanes",
                    steps, request, lane, m_requests.remaining(request), lanes()));
}

} // namespace accelscope::batching
