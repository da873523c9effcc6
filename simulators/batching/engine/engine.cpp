#include "simulators/batching/engine/engine.h"

#include "core/base/checked.h"
#include "simulators/batching/engine/decoding.h"
#include "simulators/batching/engine/slices.h"
#include "simulators/batching/engine/timeline_recorder.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace accelscope::batching {
namespace {

class Engine {
public:
    Engine(const System& system, const Requests& requests, TimelineRecorder* timeline)
        : m_system(system), m_costs(system.config.costs), m_requests(requests), m_timeline(timeline),
          m_stack(system, m_costs, requests, m_costs.isTwoWay ? Sequences::TwoWay : Sequences::OneWay,
                  system.config.trace->meanLength)
    {
        if (m_costs.decoder) {
            m_decoding.emplace(system, requests, *m_stack.policy, timeline);
        }
    }

    std::optional<Outcome> run(double tailNs)
    {
        const std::int32_t slice = m_decoding || m_costs.isTwoWay ? 0 : m_stack.policy->sliceSteps();
        Tally tally(m_system, m_requests, tailNs);
        while (tally.goesOn() && (slice == 0 || (m_timeline != nullptr && !m_timeline->isCut()))) {
            m_hasJustDecoded = awaitStart();
            m_nowNs = m_hasJustDecoded && m_decoding ? m_decoding->runPass(m_nowNs, tally) : runPass(tally);
        }
        return slice > 0 ? serveSlices(m_system, m_requests, slice, tailNs) : tally.finish(m_nowNs);
    }

private:
    [[nodiscard]] std::int64_t nextArrivalNs() const
    {
        return m_arrived < m_requests.size() ? m_requests.arrivalNs[m_arrived] : never;
    }

    void deliverUntil(std::int64_t timeNs)
    {
        for (; m_arrived < m_requests.size() && m_requests.arrivalNs[m_arrived] <= timeNs; ++m_arrived) {
            m_stack.enqueue(m_arrived);
        }
    }

    /// Says whether the next pass is the decoder's. If both are ready they take turns, but the encoder adds nothing to
    /// a queue that already fills the decoder's lanes.
    bool awaitStart()
    {
        for (;;) {
            deliverUntil(m_nowNs);
            const std::int64_t stackNs = m_stack.startNs(m_nowNs);
            const std::int64_t decoderNs = m_decoding ? m_decoding->startNs(m_nowNs) : never;
            if (m_decoding && decoderNs <= m_nowNs) {
                return stackNs > m_nowNs || !m_hasJustDecoded || m_decoding->fillsLanes();
            }
            if (stackNs <= m_nowNs) {
                return false;
            }
            m_nowNs = std::min({stackNs, decoderNs, nextArrivalNs()});
            if (m_nowNs == never) {
                throw std::logic_error("the policy waits for ever");
            }
        }
    }

    /// A dry lane takes a request at once if one waits, and otherwise at the first step after the next arrival.
    /// The batch closes when all lanes are dry, or at its limit.
    void refillFirstLayer()
    {
        Batch& batch = m_stack.batch;
        const std::int64_t limit = batch.refillLimit();
        const std::int64_t firstStepNs = checkedAdd(m_nowNs, m_costs.leadNs());
        const std::int64_t stepNs = m_costs.layers.front().stepNs();
        for (std::int64_t step = 0; step < limit;) {
            if (m_stack.book.waitingCount() == 0) {
                const std::int64_t lastStep = std::min(batch.steps(), limit - 1);
                if (nextArrivalNs() > checkedAdd(firstStepNs, checkedMultiply(lastStep, stepNs))) {
                    return;
                }
                step = std::max(step, ceilDiv(std::max<std::int64_t>(0, nextArrivalNs() - firstStepNs), stepNs));
            }
            const std::int32_t lane = batch.shortestLane();
            step = std::max(step, batch.laneSteps(lane));
            if (step >= limit) {
                return;
            }
            deliverUntil(checkedAdd(firstStepNs, checkedMultiply(step, stepNs)));
            if (!m_stack.refill(lane, step, limit - step)) {
                return;
            }
        }
    }

    /// Results leave at the end of the last layer. Returns that time.
    std::int64_t runPass(Tally& tally)
    {
        m_stack.form(m_nowNs);
        refillFirstLayer();
        const Batch& batch = m_stack.batch;
        m_unfinished.clear();
        m_finished.clear();
        for (const Segment& segment : batch.segments()) {
            (m_stack.book.remaining(segment.request) > 0 ? m_unfinished : m_finished).push_back(segment.request);
        }
        const Pass pass = passOf(batch, std::ssize(m_unfinished));
        if (m_timeline != nullptr) {
            m_timeline->addPass(m_costs, batch, m_nowNs, pass.stateMoves());
        }
        const std::int64_t endNs = checkedAdd(m_nowNs, tally.addStackPasses(pass, 1));
        if (m_decoding) {
            std::ranges::sort(m_finished);
            m_decoding->admit(m_finished);
        } else {
            for (const RequestId request : m_finished) {
                m_stack.policy->observe(request, tally.complete(request, endNs));
            }
        }
        m_stack.requeue(m_unfinished);
        tally.endPass(endNs, batch.segments().size());
        return endNs;
    }

    const System& m_system;
    const CostModel& m_costs;
    const Requests& m_requests;
    TimelineRecorder* m_timeline;
    Stage m_stack;
    std::optional<Decoding> m_decoding;
    std::int64_t m_nowNs = 0;
    bool m_hasJustDecoded = false;
    RequestId m_arrived = 0;
    std::vector<RequestId> m_finished;
    std::vector<RequestId> m_unfinished;
};

} // namespace

RunSpec System::seedlessSpec() const
{
    RunSpec settings = spec;
    if (settings.has("seed")) {
        settings.parameters.set("seed", 0);
    }
    return settings;
}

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
