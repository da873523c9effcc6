#pragma once

#include "simulators/batching/engine/policy.h"
#include "simulators/shared/requests/nanoseconds.h"

namespace accelscope::batching {

/// Holds requests, oldest first. One that returns keeps its age.
class ArrivalQueue {
public:
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] std::size_t size() const { return m_items.size() - m_head; }
    [[nodiscard]] RequestId oldest() const { return m_items[m_head]; }

    void push(RequestId newest) { m_items.push_back(newest); }
    RequestId pop() { return m_items[m_head++]; }
    /// The request must have been popped from here. This costs a step for each older one in the queue.
    void putBack(RequestId request)
    {
        std::size_t at = --m_head;
        for (; at + 1 < m_items.size() && m_items[at + 1] < request; ++at) {
            m_items[at] = m_items[at + 1];
        }
        m_items[at] = request;
    }

private:
    std::vector<RequestId> m_items;
    std::size_t m_head = 0;
};

/// The base of the policies that serve one queue in order of arrival.
class QueuePolicy : public Policy {
public:
    /// While there are fewer requests than lanes, a batch waits until its oldest request is `waitMs` old.
    explicit QueuePolicy(const PolicySetup& setup, double waitMs = 0)
        : m_requests(setup.requests), m_lanes(static_cast<std::size_t>(setup.costs.lanes)),
          m_waitNs(roundedNs(waitMs * nsPerMs))
    {
    }

    void enqueue(RequestId request) override { m_queue.push(request); }
    void requeue(std::span<const RequestId> requests) override
    {
        for (std::size_t count = requests.size(); count > 0; --count) { // youngest first, so that none moves far
            m_queue.putBack(requests[count - 1]);
        }
    }
    [[nodiscard]] std::int64_t startNs(std::int64_t nowNs) const override
    {
        return m_queue.size() < m_lanes ? m_requests.arrivalNs(m_queue.oldest()) + m_waitNs : nowNs;
    }

protected:
    [[nodiscard]] const RequestBook& requests() const { return m_requests; }
    [[nodiscard]] ArrivalQueue& queue() { return m_queue; }

private:
    const RequestBook& m_requests;
    std::size_t m_lanes;
    std::int64_t m_waitNs;
    ArrivalQueue m_queue;
};

/// Gives each lane one of the oldest requests, for at most `stepLimit` steps.
inline void fillLanes(Batch& batch, ArrivalQueue& queue, const RequestBook& requests,
                      std::int32_t stepLimit = maxLength)
{
    for (std::int32_t lane = 0; lane < batch.lanes() && !queue.empty(); ++lane) {
        const RequestId request = queue.pop();
        batch.add(lane, request, std::min(requests.remaining(request), stepLimit));
    }
}

} // namespace accelscope::batching
