#include "simulators/spatial/search/search.h"

#include "core/base/portable_math.h"
#include "simulators/spatial/search/lower_bound.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

/// Each shape has its own random stream, so that a layer's schedule does not depend on the network around it.
std::uint64_t streamOf(const Problem& problem)
{
    std::uint64_t stream = 0;
    for (const Dimension dimension : allDimensions) {
        stream = stream * 1'000'003 + static_cast<std::uint64_t>(problem.sizes[dimension]);
    }
    return stream;
}

} // namespace

Search::Search(const SearchSpace& space, Budget& budget, Options options)
    : m_space(space), m_budget(budget), m_options(std::move(options)),
      m_random(m_options.seed, streamOf(space.problem())),
      m_model(space.architecture(), space.problem(), space.sparsity())
{
    m_outcome.bound = valueOf(objective(), simpleBound(space));
}

Search Search::scoutIn(const SearchSpace& other)
{
    Options options = m_options;
    options.onProgress = [this, offered = Schedule()](const SearchOutcome& outcome) mutable {
        if (outcome.best && *outcome.best != offered) {
            offered = *outcome.best;
            evaluate(offered);
        } else {
            report();
        }
    };
    return {other, m_budget, std::move(options)};
}

std::optional<Performance> Search::evaluate(const Schedule& schedule)
{
    if (!spend()) {
        return std::nullopt;
    }
    const Cost& cost = m_model.evaluate(schedule);
    if (!cost.isBuildable()) {
        return std::nullopt;
    }
    const Performance performance{.cycles = static_cast<double>(cost.cycles), .energyPj = cost.energyPj};
    if (m_outcome.best && !isBetter(objective(), performance, m_outcome.performance)) {
        return performance;
    }
    if (!m_space.findBreach(schedule).empty()) {
        return std::nullopt;
    }
    m_outcome.best = schedule;
    m_outcome.performance = performance;
    record();
    return performance;
}

bool Search::keepGoing()
{
    m_isOver = m_isOver || (m_options.isCancelled && m_options.isCancelled());
    if (!m_isOver) {
        report();
    }
    return !m_isOver;
}

double Search::loss(Performance performance) const
{
    // Latency alone is flat wherever the array sets the pace, and energy shows the way to less traffic.
    constexpr double energyPull = 0.1;
    const double energyPj = std::max(performance.energyPj, 1e-9);
    if (objective() == Objective::Latency) {
        return portable::log(performance.cycles) + energyPull * portable::log(energyPj);
    }
    return portable::log(objective() == Objective::Edp ? performance.cycles * energyPj : energyPj);
}

void Search::raiseBound(double bound)
{
    if (bound > m_outcome.bound && !isProved()) {
        m_outcome.bound = bound;
        record();
    }
}

void Search::markExhausted()
{
    m_outcome.isExhausted = true;
    if (m_outcome.best) {
        raiseBound(valueOf(objective(), m_outcome.performance));
    }
}

bool Search::isProved() const
{
    return m_outcome.best && m_outcome.bound >= valueOf(objective(), m_outcome.performance);
}

SearchOutcome Search::finish()
{
    m_outcome.steps = steps();
    m_outcome.seconds = m_budget.elapsedSeconds();
    return std::move(m_outcome);
}

void Search::record()
{
    if (!m_outcome.best) {
        return;
    }
    const double best = valueOf(objective(), m_outcome.performance);
    if (m_outcome.bound >= best * (1 - proofTolerance)) {
        m_outcome.bound = best;
    }
    m_outcome.milestones.push_back({steps(), m_budget.elapsedSeconds(), best, m_outcome.bound});
    report();
}

void Search::report()
{
    if (m_options.onProgress && m_outcome.best) {
        m_outcome.steps = steps();
        m_outcome.seconds = m_budget.elapsedSeconds();
        m_options.onProgress(m_outcome);
    }
}

} // namespace accelscope::spatial
