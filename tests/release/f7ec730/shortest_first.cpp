#include "simulators/batching/engine/policy.h"

#include <set>

namespace accelscope::batching {
namespace {

class ShortestFirst final : public Policy {
public:
    explicit ShortestFirst(const PolicySetup& setup)
        : m_requests(setup.requests), m_slice(static_cast<std::int32_t>(setup.spec.integer("slice_steps")))
    {
    }

    void enqueue(RequestId request) override { m_waiting.emplace(m_requests.remaining(request), request); }

    void requeue(std::span<const RequestId> requests) override
    {
        for (const RequestId request : requests) {
            enqueue(request);
        }
    }

    void form(Batch& batch, std::int64_t /*nowNs*/) override
    {
        for (std::int32_t lane = 0; lane < batch.lanes() && !m_waiting.empty(); ++lane) {
            const auto [remaining, request] = m_waiting.extract(m_waiting.begin()).value();
            batch.add(lane, request, std::min(remaining, m_slice));
        }
    }

private:
    const RequestBook& m_requests;
    std::int32_t m_slice;
    std::set<std::pair<std::int32_t, RequestId>> m_waiting;
};

} // namespace

PolicyKind shortestFirstPolicy()
{
    return {.name = "shortest-first",
            .label = "Shortest first",
            .help = "The requests with the fewest steps left advance by one slice.",
            .parameters = {{.name = "slice_steps",
                            .label = "Slice",
                            .help = "The most steps in a pass.",
                            .fallback = 16,
                            .minimum = 1,
                            .maximum = maxLength,
                            .unit = "steps"}},
            .make = makePolicy<ShortestFirst>};
}

} // namespace accelscope::batching
