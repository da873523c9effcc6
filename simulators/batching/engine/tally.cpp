#include "simulators/batching/engine/tally.h"

#include <algorithm>

namespace accelscope::batching {

Tally::Tally(const System& system, const Requests& requests, double tailNs)
    : m_system(system), m_requests(requests), m_tailNs(static_cast<std::int64_t>(std::min(tailNs, 9e18)))
{
    m_outcome.latenciesNs.reserve(requests.size());
}

std::int64_t Tally::add(Passes& passes, const CostModel& costs, const Pass& pass, std::int64_t times)
{
    const LayerPhases phases = costs.passPhases(pass.steps, pass.stateMoves(),
                                                costs.poweredSteps(pass.steps, pass.usefulSteps, pass.paddingSteps));
    passes.busy.add(phases, times);
    passes.count += times;
    passes.steps += times * pass.steps;
    passes.usefulSteps += times * pass.usefulSteps;
    passes.paddingSteps += times * pass.paddingSteps;
    passes.splits += times * pass.saves;
    passes.fullest = std::max(passes.fullest, pass.usefulSteps);
    return checkedMultiply(times, phases.totalNs());
}

void Tally::endPass(std::int64_t nowNs, std::size_t effort)
{
    constexpr std::size_t periodCount = 32;
    constexpr std::size_t effortBetweenChecks = 1 << 14;
    m_uncheckedEffort += effort;
    if (m_uncheckedEffort >= effortBetweenChecks) {
        m_uncheckedEffort = 0;
        m_system.context.throwIfCancelled();
    }
    const std::size_t results = m_outcome.latenciesNs.size();
    if (results * periodCount >= (m_outcome.periods.size() + 1) * m_requests.size() && results > m_recordedResults) {
        const auto arrived = std::ranges::upper_bound(m_requests.arrivalNs, nowNs) - m_requests.arrivalNs.begin();
        const std::int64_t steps = m_outcome.total(&Passes::steps);
        const std::int64_t passes = m_outcome.total(&Passes::count);
        m_outcome.periods.push_back({.endNs = nowNs,
                                     .waiting = static_cast<std::size_t>(arrived) - results,
                                     .stepsPerPass = static_cast<double>(steps - m_recordedSteps) /
                                                     static_cast<double>(passes - m_recordedPasses)});
        m_recordedResults = results;
        m_recordedSteps = steps;
        m_recordedPasses = passes;
    }
}

std::optional<Outcome> Tally::finish(std::int64_t nowNs)
{
    m_outcome.endNs = nowNs;
    return isLate() ? std::nullopt : std::optional(std::move(m_outcome));
}

} // namespace accelscope::batching
