#include "simulators/batching/engine/engine.h"

#include "core/base/checked.h"
#include "simulators/batching/engine/timeline_recorder.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace accelscope::batching {
namespace {

constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();
constexpr std::size_t periodCount = 32;
constexpr std::size_t segmentsBetweenChecks = 1 << 18;

class Engine {
public:
    Engine(const System& system, const Requests& requests, TimelineRecorder* timeline)
        : m_system(system), m_costs(system.config.costs), m_requests(requests), m_timeline(timeline), m_book(requests),
          m_batch(m_costs.lanes, m_book),
          m_policy(system.policy.make({system.spec, m_costs, m_book, system.config.trace->meanLength}))
    {
        m_outcome.latenciesNs.reserve(requests.size());
    }

    std::optional<Outcome> run(double tailNs)
    {
        m_tailNs = tailNs < 4e18 ? static_cast<std::int64_t>(tailNs) : never;
        while (m_outcome.latenciesNs.size() < m_requests.size()) {
            awaitStart();
            m_batch.clear();
            m_policy->form(m_batch, m_nowNs);
            if (m_batch.segments().empty()) {
                throw std::logic_error("the policy formed an empty batch while requests were waiting");
            }
            refillFirstLayer();
            runPass();
            if (m_lateCount > m_requests.size() / 100) {
                return std::nullopt;
            }
            keepRecords();
        }
        m_outcome.endNs = m_nowNs;
        return std::move(m_outcome);
    }

private:
    [[nodiscard]] std::int64_t nextArrivalNs() const
    {
        return m_arrived < m_requests.size() ? m_requests.arrivalNs[m_arrived] : never;
    }

    void deliverUntil(std::int64_t timeNs)
    {
        for (; m_arrived < m_requests.size() && m_requests.arrivalNs[m_arrived] <= timeNs; ++m_arrived) {
            m_book.markWaiting(m_arrived);
            m_policy->enqueue(m_arrived);
        }
    }

    void awaitStart()
    {
        for (;;) {
            deliverUntil(m_nowNs);
            const std::int64_t startNs = m_book.waitingCount() > 0 ? m_policy->startNs(m_nowNs) : never;
            if (startNs <= m_nowNs) {
                return;
            }
            m_nowNs = std::min(startNs, nextArrivalNs());
            if (m_nowNs == never) {
                throw std::logic_error("the policy waits for ever");
            }
        }
    }

    /// A dry lane takes a request at once if one waits, and otherwise at the first step after the next arrival.
    /// The batch closes when all lanes are dry, or at its limit.
    void refillFirstLayer()
    {
        const std::int64_t limit = m_batch.refillLimit();
        const std::int64_t firstStepNs = checkedAdd(m_nowNs, m_costs.leadNs());
        const std::int64_t stepNs = m_costs.layers.front().stepNs();
        for (std::int64_t step = 0; step < limit;) {
            if (m_book.waitingCount() == 0) {
                const std::int64_t lastStep = std::min(m_batch.steps(), limit - 1);
                if (nextArrivalNs() > checkedAdd(firstStepNs, checkedMultiply(lastStep, stepNs))) {
                    return;
                }
                step = std::max(step, ceilDiv(std::max<std::int64_t>(0, nextArrivalNs() - firstStepNs), stepNs));
            }
            const std::int32_t lane = m_batch.shortestLane();
            step = std::max(step, m_batch.laneSteps(lane));
            if (step >= limit) {
                return;
            }
            deliverUntil(checkedAdd(firstStepNs, checkedMultiply(step, stepNs)));
            const std::optional<RequestId> request = m_policy->refillWithin(limit - step);
            if (!request) {
                return;
            }
            const std::int64_t remaining = m_book.isWaiting(*request) ? m_book.remaining(*request) : 0;
            m_batch.addAt(lane, step, *request, static_cast<std::int32_t>(std::min(remaining, limit - step)));
        }
    }

    /// Results leave at the end of the last layer.
    void runPass()
    {
        m_unfinished.clear();
        m_finished.clear();
        for (const Segment& segment : m_batch.segments()) {
            (m_book.remaining(segment.request) > 0 ? m_unfinished : m_finished).push_back(segment.request);
        }
        const std::int64_t stateMoves = m_batch.restores() + std::ssize(m_unfinished);
        const LayerPhases pass = m_costs.passPhases(m_batch.steps(), stateMoves);
        if (m_timeline != nullptr) {
            m_timeline->addPass(m_batch, m_nowNs, stateMoves);
        }
        m_nowNs = checkedAdd(m_nowNs, pass.totalNs());
        m_outcome.busy.add(pass);
        m_outcome.passes += 1;
        m_outcome.steps += m_batch.steps();
        m_outcome.usefulSteps += m_batch.usefulSteps();
        m_outcome.fullestPass = std::max(m_outcome.fullestPass, m_batch.usefulSteps());
        m_outcome.paddingSteps += m_batch.paddingSteps();
        m_outcome.splits += std::ssize(m_unfinished);

        for (const RequestId request : m_finished) {
            m_outcome.latenciesNs.push_back(m_nowNs - m_book.arrivalNs(request));
            m_lateCount += m_outcome.latenciesNs.back() > m_tailNs ? 1 : 0;
            m_policy->observe(request, m_outcome.latenciesNs.back());
        }
        if (!m_unfinished.empty()) {
            if (!std::ranges::is_sorted(m_unfinished)) {
                std::ranges::sort(m_unfinished);
            }
            for (const RequestId request : m_unfinished) {
                m_book.markWaiting(request);
            }
            m_policy->requeue(m_unfinished);
        }
    }

    void keepRecords()
    {
        m_uncheckedSegments += m_batch.segments().size();
        if (m_uncheckedSegments >= segmentsBetweenChecks) {
            m_uncheckedSegments = 0;
            m_system.context.throwIfCancelled();
        }
        if (m_outcome.latenciesNs.size() * periodCount >= (m_outcome.periods.size() + 1) * m_requests.size()) {
            deliverUntil(m_nowNs);
            m_outcome.periods.push_back({.endNs = m_nowNs,
                                         .waiting = m_book.waitingCount(),
                                         .stepsPerPass = static_cast<double>(m_outcome.steps - m_recordedSteps) /
                                                         static_cast<double>(m_outcome.passes - m_recordedPasses)});
            m_recordedSteps = m_outcome.steps;
            m_recordedPasses = m_outcome.passes;
        }
    }

    const System& m_system;
    const CostModel& m_costs;
    const Requests& m_requests;
    TimelineRecorder* m_timeline;
    RequestBook m_book;
    Batch m_batch;
    std::unique_ptr<Policy> m_policy;
    Outcome m_outcome;
    std::int64_t m_nowNs = 0;
    std::int64_t m_tailNs = never;
    std::size_t m_lateCount = 0; ///< of the requests that took longer than m_tailNs
    RequestId m_arrived = 0;
    std::vector<RequestId> m_finished;
    std::vector<RequestId> m_unfinished;
    std::size_t m_uncheckedSegments = 0;
    std::int64_t m_recordedSteps = 0;
    std::int64_t m_recordedPasses = 0;
};

} // namespace

std::string System::keyWithout(std::initializer_list<std::string_view> ignored) const
{
    std::vector<std::string_view> names(spec.parameters.names()->begin(), spec.parameters.names()->end());
    std::erase_if(names, [&](std::string_view name) { return std::ranges::count(ignored, name) > 0; });
    return spec.key(names);
}

Outcome serve(const System& system, const Requests& requests, TimelineRecorder* timeline)
{
    return *Engine(system, requests, timeline).run(std::numeric_limits<double>::infinity());
}

std::optional<Outcome> serveWithin(const System& system, const Requests& requests, double tailNs)
{
    return Engine(system, requests, nullptr).run(tailNs);
}

} // namespace accelscope::batching
