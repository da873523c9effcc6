#include "simulators/spatial/search/uneven/uneven_search.h"

#include "core/base/checked.h"
#include "simulators/spatial/model/uneven/remainders.h"
#include "simulators/spatial/search/lower_bound.h"
#include "simulators/spatial/search/uneven/roundings.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

// These decide only how long the search takes, against that among divisors.
constexpr std::size_t mostRoundings = 3;
constexpr std::int64_t roundingStepsForOne = 5;
constexpr std::int64_t stepsForAResize = 16; ///< costing an uneven schedule is that much slower, roughly
constexpr std::int64_t mostResizes = 1000;

/// Gives the loop at `from` the fewest turns that cover the dimension.
void cover(Schedule& schedule, const Problem& problem, Dimension dimension, Slot from)
{
    std::int64_t& factor = factorsAt(schedule, from)[dimension];
    factor = 1;
    std::int64_t others = 1;
    for (const LevelSchedule& level : schedule) {
        others *= level.spatial[dimension] * level.temporal[dimension];
    }
    factor = ceilDiv(problem.sizes[dimension], others);
    cutToSize(schedule, problem, bit(dimension));
}

/// Hill climbing: one loop grows or shrinks, and another of its dimension makes up for it.
class Resizer {
public:
    explicit Resizer(Search& search) : m_search(search), m_space(search.space()) {}

    void run()
    {
        for (std::size_t gains = 0; gains < m_search.outcome().milestones.size() && !m_search.isOver();) {
            gains = m_search.outcome().milestones.size();
            for (const Dimension dimension : dimensionsIn(loopsOf(m_space.problem().sizes))) {
                resize(dimension);
            }
        }
    }

private:
    [[nodiscard]] const Schedule& best() const { return m_search.outcome().best.value(); }

    void resize(Dimension dimension)
    {
        const std::vector<Slot>& slots = m_space.freeSlots(dimension);
        for (const Slot& slot : slots) {
            for (const Slot& other : slots) {
                const std::int64_t factor = factorsAt(best(), slot)[dimension];
                const std::int64_t turns = factorsAt(best(), other)[dimension];
                if (slot == other || turns == 1) {
                    continue;
                }
                // The other loop loses a turn, or half of them; or this one takes one more.
                const std::int64_t next = ceilDiv(factor * turns, turns - 1);
                if (attempt(dimension, slot, next, other) && turns > 3) {
                    attempt(dimension, slot, ceilDiv(factor * turns, turns / 2), other);
                }
            }
        }
    }

    /// Returns whether the schedule fits.
    bool attempt(Dimension dimension, Slot slot, std::int64_t factor, Slot other)
    {
        m_candidate = best();
        factorsAt(m_candidate, slot)[dimension] = factor;
        cover(m_candidate, m_space.problem(), dimension, other);
        return !m_search.isOver() && !m_space.findOverflow(m_candidate) && m_search.evaluate(m_candidate);
    }

    Search& m_search;
    const SearchSpace& m_space;
    Schedule m_candidate;
};

SearchOutcome searchRoundedUp(const Problem& problem, std::size_t number, std::int64_t steps, const UnevenSetup& setup)
{
    const SearchSpace space = setup.spaceOf(problem);
    if (!space.obstacle().empty()) {
        return {};
    }
    Budget budget(setup.context, fmt::format("{}\nrounded up {}", setup.name, number), steps, setup.seconds);
    Search search(space, budget,
                  {.objective = setup.objective, .seed = setup.seed, .mostSteps = steps, .isCancelled = [&] {
                       return setup.context.isCancelled();
                   }});
    setup.schedule(search);
    return search.finish();
}

} // namespace

void widenBound(SearchOutcome& outcome, const SearchSpace& space, Objective objective)
{
    const double bound = valueOf(objective, unevenBound(space));
    const auto under = [&](double best) { return bound >= best * (1 - proofTolerance) ? best : bound; };
    outcome.bound = outcome.best ? under(valueOf(objective, outcome.performance)) : bound;
    for (Milestone& milestone : outcome.milestones) {
        milestone.bound = under(milestone.best);
    }
}

SearchOutcome searchUnevenTiles(const SearchSpace& space, SearchOutcome even, const UnevenSetup& setup)
{
    SearchOutcome outcome = std::move(even);
    widenBound(outcome, space, setup.objective);
    if (!outcome.best || outcome.bound >= valueOf(setup.objective, outcome.performance) ||
        setup.context.isCancelled()) {
        return outcome;
    }
    const std::int64_t resizes = std::min(outcome.steps / stepsForAResize, mostResizes);
    Budget budget(setup.context, setup.name + "\nuneven", 1 + std::int64_t{mostRoundings} + resizes);
    Search search(space, budget, {.objective = setup.objective});
    search.evaluate(*outcome.best);

    std::int64_t stepsLeft = roundingStepsForOne * outcome.steps;
    for (std::size_t number = 0; const Problem& problem : roundedUpProblems(space, mostRoundings)) {
        if (stepsLeft <= 0 || setup.context.isCancelled()) {
            break;
        }
        SearchOutcome rounded = searchRoundedUp(problem, ++number, std::min(stepsLeft, setup.steps), setup);
        stepsLeft -= rounded.steps;
        outcome.steps += rounded.steps;
        if (rounded.best) {
            cutToSize(*rounded.best, space.problem());
            search.evaluate(*rounded.best);
        }
    }
    Resizer(search).run();

    SearchOutcome uneven = search.finish();
    outcome.steps += uneven.steps;
    outcome.seconds += uneven.seconds;
    if (uneven.best && isBetter(setup.objective, uneven.performance, outcome.performance)) {
        outcome.best = std::move(uneven.best);
        outcome.performance = uneven.performance;
        outcome.milestones.push_back({outcome.steps, outcome.seconds, valueOf(setup.objective, outcome.performance)});
        widenBound(outcome, space, setup.objective);
    }
    return outcome;
}

} // namespace accelscope::spatial
