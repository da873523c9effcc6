#include "core/model/parameter_builder.h"
#include "simulators/batching/policies/arrival_queue.h"
#include "simulators/batching/policies/step_limit_controller.h"

#include <algorithm>

namespace accelscope::batching {
namespace {

/// After Silfa et al., arXiv 2009.10656: requests are chained in the lanes, up to a limit of N steps.
class EBatch final : public QueuePolicy {
public:
    explicit EBatch(const PolicySetup& setup) : QueuePolicy(setup, setup.spec.number("wait_ms"))
    {
        if (setup.spec.is("max_steps", "auto")) {
            m_controller.emplace(setup.costs, setup.spec.number("latency_target_ms") * nsPerMs);
        } else {
            m_fixedLimit = setup.spec.integer("max_steps");
        }
    }

    void enqueue(RequestId request) override
    {
        QueuePolicy::enqueue(request);
        if (m_controller) {
            m_controller->observeArrival(requests().length(request));
        }
    }

    void observe(RequestId /*request*/, std::int64_t latencyNs) override
    {
        if (m_controller) {
            m_controller->observeLatency(latencyNs);
        }
    }

    void form(Batch& batch, std::int64_t /*nowNs*/) override
    {
        const std::int64_t limit = admit(batch.lanes());
        // Greedy partition: longest first, each to the shortest lane. Order cannot matter if each has its own.
        if (std::ssize(m_admitted) > batch.lanes()) {
            std::ranges::sort(m_admitted);
        }
        for (const std::uint64_t key : m_admitted) {
            const auto request = static_cast<RequestId>(key);
            const std::int32_t lane = batch.shortestLane();
            const std::int64_t steps =
                std::min<std::int64_t>(requests().remaining(request), limit - batch.laneSteps(lane));
            if (steps > 0) {
                batch.add(lane, request, static_cast<std::int32_t>(steps));
            } else {
                queue().putBack(request);
            }
        }
        batch.allowRefills(limit);
    }

    std::optional<RequestId> refill() override { return queue().pop(); }

private:
    /// Takes one of the oldest requests for each lane, and more until they cover all lanes' steps. Returns N.
    std::int64_t admit(std::int64_t lanes)
    {
        std::int64_t limit = m_controller ? m_controller->stepLimit(queue().size()) : m_fixedLimit;
        const bool followsLongest = limit == 0;
        m_admitted.clear();
        for (std::int64_t steps = 0; !queue().empty() && (std::ssize(m_admitted) < lanes || steps < lanes * limit);) {
            const RequestId request = queue().pop();
            const std::int64_t remaining = requests().remaining(request);
            if (followsLongest && std::ssize(m_admitted) < lanes) {
                limit = std::max(limit, remaining);
            }
            steps += remaining;
            m_admitted.push_back(static_cast<std::uint64_t>(maxLength - remaining) << 32 | request);
        }
        return limit;
    }

    std::int64_t m_fixedLimit = 0;
    std::optional<StepLimitController> m_controller;
    std::vector<std::uint64_t> m_admitted; ///< keys that sort by falling length and then by age
};

} // namespace

PolicyKind ebatchPolicy()
{
    constexpr std::string_view recalled = "Among the values recalled from the E-BATCH paper";
    return {.name = "ebatch",
            .label = "E-BATCH",
            .help = "Requests are chained in each lane, and a lane that runs dry in the first layer takes another.",
            .parameters =
                {declare::integer("max_steps", "Step limit N",
                                  "The most steps that a lane runs in one pass. A higher limit saves weight loads, "
                                  "and adds latency. 0 means the longest of the requests that start the lanes.")
                     .unit("steps")
                     .range(0, maxLength)
                     .orWords({{"auto", "auto", "Set for each batch, as high as the latency target allows."}})
                     .byDefault(512)
                     .estimated(recalled),
                 declare::number("wait_ms", "Wait T",
                                 "How long the oldest request may wait while there are fewer requests than lanes.")
                     .unit("ms")
                     .range(0, 1e7)
                     .byDefault(5)
                     .estimated(recalled)},
            .make = makePolicy<EBatch>};
}

} // namespace accelscope::batching
