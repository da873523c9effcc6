#include "core/model/parameter_builder.h"
#include "simulators/batching/policies/arrival_queue.h"

#include <algorithm>
#include <cmath>

namespace accelscope::batching {
namespace {

/// E-BATCH's dynamic control. Energy falls as the step limit N rises, so it picks the highest N at which a model of
/// the tail latency stays within the target. The model's inputs, and a correction to it, come only from requests that
/// have already arrived or completed. The design is ours; docs/simulators/batching.md gives the equations.
class StepLimitController {
public:
    StepLimitController(const CostModel& costs, double targetNs)
        : m_lanes(costs.lanes), m_stepNs(static_cast<double>(costs.passPhases(1, 0).computeNs)),
          m_aimNs(guard * targetNs)
    {
        const LayerPhases overhead = costs.passPhases(0, std::int64_t{2} * costs.lanes);
        m_loadSteps = static_cast<double>(overhead.stallNs + overhead.stateNs) / m_stepNs;
        using enum Component;
        const ByComponent& each = costs.pjPerEvent;
        const double stepPj = each[HeldWeights] + each[StreamedWeights] + each[Compute] + costs.staticPj(m_stepNs);
        const double loadPj = costs.loadsWeights ? each[Loads] : 0;
        m_ampleSteps = std::max(m_loadSteps, stepPj > 0 ? loadPj / stepPj : 0) / negligible;
    }

    void observeArrival(std::int32_t length)
    {
        m_arrivals = std::min(m_arrivals + 1, memory);
        const double steps = length;
        m_meanLength += (steps - m_meanLength) / m_arrivals;
        m_meanSquareLength += (steps * steps - m_meanSquareLength) / m_arrivals;
    }

    void observeLatency(std::int64_t latencyNs)
    {
        const bool isLate = static_cast<double>(latencyNs) > m_aimNs;
        m_trust = std::clamp(m_trust * (1 + gain * (lateShare - (isLate ? 1 : 0))), minTrust, maxTrust);
    }

    /// Gives N for the batch that is about to form.
    [[nodiscard]] std::int64_t stepLimit(std::size_t waiting) const
    {
        // Shorter passes cannot save a request from a long queue; only throughput can, so N then grows with the queue.
        const double queueSteps = std::max(0.0, static_cast<double>(waiting) / m_lanes - 1) * m_meanLength;
        const double limit = std::max({limitWithinTarget(queueSteps), queueShare * queueSteps, 1.0});
        return static_cast<std::int64_t>(std::min(limit, highestLimit));
    }

private:
    // These shape the controller, not the hardware. They were chosen on other seeds than those that validate it.
    static constexpr double memory = 2048;      ///< arrivals that the moving means cover
    static constexpr double warmUp = 50;        ///< arrivals before the model is believed in full
    static constexpr double tailDeviations = 3; ///< a long request, in standard deviations above the mean
    static constexpr double passesLost = 1.6;   ///< to waiting for a pass to end, and to finishing early in one's last
    static constexpr double headroom = 1.75;    ///< over the fastest N: latency is flat there, and bursts drain sooner
    static constexpr double queueShare = 0.3;   ///< a pass this short beside the queue's own delay adds little to it
    static constexpr double negligible = 0.01;  ///< a share of time or energy that is not worth more latency
    static constexpr double highestLimit = 8192;

    static constexpr double guard = 0.9;      ///< the share of the target that is aimed at
    static constexpr double lateShare = 0.01; ///< of requests that may pass the aim
    static constexpr double gain = 0.004;     ///< the loss of trust for each that does
    static constexpr double minTrust = 0.7;
    static constexpr double maxTrust = 1.5;

    [[nodiscard]] double limitWithinTarget(double queueSteps) const
    {
        // In steps, a long request takes tail (1 + w / N) + passesLost (w + N), where w is m_loadSteps. That is least
        // at `fastest`; the highest N at which it meets the aim is the larger root of a quadratic.
        const double deviation = std::sqrt(std::max(0.0, m_meanSquareLength - m_meanLength * m_meanLength));
        const double tail = m_meanLength + tailDeviations * deviation + queueSteps;
        const double fastest = std::sqrt(tail * m_loadSteps / passesLost);
        const double lowest = headroom * fastest;
        const double middle = (m_trust * m_aimNs / m_stepNs - tail - passesLost * m_loadSteps) / (2 * passesLost);
        if (middle <= fastest) {
            return lowest;
        }
        const double root = middle + std::sqrt(middle * middle - fastest * fastest);
        const double wanted = std::min(root, std::max(m_ampleSteps, m_meanLength));
        return lowest + std::max(0.0, wanted - lowest) * std::min(1.0, m_arrivals / warmUp);
    }

    double m_lanes;
    double m_stepNs; ///< through all layers
    double m_aimNs;
    double m_loadSteps = 0;  ///< the time of a pass's weight loads and state transfers, in steps
    double m_ampleSteps = 0; ///< the limit past which almost nothing is left to save

    double m_arrivals = 0;
    double m_meanLength = 0;
    double m_meanSquareLength = 0;
    double m_trust = 1; ///< the share of the aim that the model may fill
};

/// After Silfa et al., arXiv 2009.10656: requests are chained in the lanes, up to a limit of N steps.
///
/// Where it cannot split, N rises to the longest request, and each must fit whole. Where it knows no lengths, it has
/// nothing to partition, and refills do the chaining.
class EBatch final : public QueuePolicy {
public:
    explicit EBatch(const PolicySetup& setup)
        : QueuePolicy(setup, setup.spec.number("wait_ms")),
          m_chains(setup.spec.boolean("chaining") && setup.requests.knowsLengths()),
          m_splits(setup.spec.boolean("splitting") && setup.requests.canSplit()),
          m_refills(setup.spec.boolean("refills"))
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
            const std::int64_t remaining = requests().remaining(request);
            const std::int64_t room = limit - batch.laneSteps(lane);
            const std::int64_t steps = m_splits || remaining <= room ? std::min(remaining, room) : 0;
            if (steps > 0) {
                batch.add(lane, request, static_cast<std::int32_t>(steps));
            } else {
                queue().putBack(request);
            }
        }
        batch.allowRefills(m_refills ? limit : 0);
    }

    std::optional<RequestId> refillWithin(std::int64_t room) override
    {
        return m_splits || requests().remaining(queue().oldest()) <= room ? std::optional(queue().pop()) : std::nullopt;
    }

private:
    /// Takes one of the oldest requests for each lane, and more until they cover all lanes' steps. Returns N.
    std::int64_t admit(std::int64_t lanes)
    {
        std::int64_t limit = m_controller ? m_controller->stepLimit(queue().size()) : m_fixedLimit;
        const bool followsLongest = limit == 0;
        m_admitted.clear();
        for (std::int64_t steps = 0;
             !queue().empty() && (std::ssize(m_admitted) < lanes || (m_chains && steps < lanes * limit));) {
            const RequestId request = queue().pop();
            const std::int64_t remaining = requests().remaining(request);
            if (!m_splits || (followsLongest && std::ssize(m_admitted) < lanes)) {
                limit = std::max(limit, remaining);
            }
            steps += remaining;
            m_admitted.push_back(static_cast<std::uint64_t>(maxLength - remaining) << 32 | request);
        }
        return limit;
    }

    bool m_chains;
    bool m_splits;
    bool m_refills;
    std::int64_t m_fixedLimit = 0;
    std::optional<StepLimitController> m_controller;
    std::vector<std::uint64_t> m_admitted; ///< keys that sort by falling length and then by age
};

} // namespace

PolicyKind ebatchPolicy()
{
    constexpr std::string_view recalled = "Among the values recalled from the E-BATCH paper";
    const auto part = [](const char* name, const char* label, const char* help) {
        return declare::flag(name, label, help).byDefault(true).group("Policy");
    };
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
                     .estimated(recalled)
                     .group("Policy"),
                 declare::number("wait_ms", "Wait T",
                                 "How long the oldest request may wait while there are fewer requests than lanes.")
                     .unit("ms")
                     .range(0, 1e7)
                     .byDefault(5)
                     .estimated(recalled)
                     .group("Policy"),
                 part("chaining", "Chaining", "A batch starts with several requests in a row for each lane."),
                 part("splitting", "Splitting", "A request that crosses the step limit goes on in a later pass."),
                 part("refills", "Refills", "A lane that runs dry in the first layer takes another request.")},
            .make = makePolicy<EBatch>};
}

} // namespace accelscope::batching
