#pragma once

#include "simulators/batching/engine/engine.h"

namespace accelscope::batching {

/// The sizes of one pass, which are all that its costs depend on.
struct Pass {
    std::int64_t steps = 0;
    std::int64_t usefulSteps = 0;
    std::int64_t paddingSteps = 0;
    std::int64_t restores = 0;
    std::int64_t saves = 0;

    [[nodiscard]] std::int64_t stateMoves() const { return restores + saves; }
};

[[nodiscard]] inline Pass passOf(const Batch& batch, std::int64_t unfinished)
{
    return {batch.steps(), batch.usefulSteps(), batch.paddingSteps(), batch.restores(), unfinished};
}

/// Adds up a run's passes and results.
class Tally {
public:
    /// The run is given up once its 99th percentile is sure to exceed `tailNs`.
    Tally(const System& system, const Requests& requests, double tailNs);

    [[nodiscard]] bool goesOn() const { return m_outcome.latenciesNs.size() < m_requests.size() && !isLate(); }

    /// These return the time that they take.
    std::int64_t addStackPasses(const Pass& pass, std::int64_t times)
    {
        return add(m_outcome.stack, m_system.config.costs, pass, times);
    }
    std::int64_t addDecoderPass(const Pass& pass)
    {
        return add(m_outcome.decoder, *m_system.config.costs.decoder, pass, 1);
    }
    /// Returns the request's latency.
    std::int64_t complete(RequestId request, std::int64_t nowNs)
    {
        const std::int64_t latencyNs = nowNs - m_requests.arrivalNs[request];
        m_outcome.latenciesNs.push_back(latencyNs);
        m_lateCount += latencyNs > m_tailNs ? 1 : 0;
        return latencyNs;
    }
    /// Keeps the history, and throws if the run is cancelled. `effort` counts the segments that the pass took.
    void endPass(std::int64_t nowNs, std::size_t effort);

    [[nodiscard]] std::optional<Outcome> finish(std::int64_t nowNs);

private:
    [[nodiscard]] bool isLate() const { return m_lateCount > m_requests.size() / 100; }
    static std::int64_t add(Passes& passes, const CostModel& costs, const Pass& pass, std::int64_t times);

    const System& m_system;
    const Requests& m_requests;
    std::int64_t m_tailNs;
    Outcome m_outcome;
    std::size_t m_lateCount = 0; ///< of the requests that took longer than m_tailNs
    std::size_t m_uncheckedEffort = 0;
    // At the end of the last period:
    std::size_t m_recordedResults = 0;
    std::int64_t m_recordedSteps = 0;
    std::int64_t m_recordedPasses = 0;
};

} // namespace accelscope::batching
