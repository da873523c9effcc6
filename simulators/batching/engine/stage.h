#pragma once

#include "simulators/batching/engine/engine.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace accelscope::batching {

constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

/// A policy at work on the stack or on the decoder, with all that it can see.
struct Stage {
    Stage(const System& system, const CostModel& costs, const Requests& requests, Sequences sequences,
          double meanLength)
        : book(requests, sequences), batch(costs.lanes, book),
          policy(system.policy.make({system.spec, costs, book, meanLength}))
    {
    }

    void enqueue(RequestId request)
    {
        book.markWaiting(request);
        policy->enqueue(request);
    }

    /// Sorts the requests.
    void requeue(std::vector<RequestId>& unfinished)
    {
        if (unfinished.empty()) {
            return;
        }
        if (!std::ranges::is_sorted(unfinished)) {
            std::ranges::sort(unfinished);
        }
        for (const RequestId request : unfinished) {
            book.markWaiting(request);
        }
        policy->requeue(unfinished);
    }

    [[nodiscard]] std::int64_t startNs(std::int64_t nowNs) const
    {
        return book.waitingCount() > 0 ? policy->startNs(nowNs) : never;
    }

    void form(std::int64_t nowNs)
    {
        batch.clear();
        policy->form(batch, nowNs);
        if (batch.segments().empty()) {
            throw std::logic_error("the policy formed an empty batch while requests were waiting");
        }
    }

    /// Asks for a request for a lane that is dry at `step`, and says whether the batch has gained a segment.
    bool refill(std::int32_t lane, std::int64_t step, std::int64_t room)
    {
        const std::optional<RequestId> request = policy->refillWithin(room);
        if (request) {
            const std::int64_t remaining = book.isWaiting(*request) ? book.remaining(*request) : 0;
            batch.addAt(lane, step, *request, static_cast<std::int32_t>(std::min(remaining, room)));
        }
        return request.has_value();
    }

    RequestBook book;
    Batch batch;
    std::unique_ptr<Policy> policy;
};

} // namespace accelscope::batching
