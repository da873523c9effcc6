#pragma once

#include "simulators/spatial/search/annealer.h"
#include "simulators/spatial/search/lower_bound.h"

namespace accelscope::spatial {

/// Counts a proof's work against the search's budget. A long proof lends some steps to annealing,
/// because a better incumbent prunes more.
class StepBudget {
public:
    explicit StepBudget(Search& search, Annealer* annealer = nullptr) : m_search(search), m_annealer(annealer) {}

    [[nodiscard]] Search& search() const { return m_search; }

    /// Bounding the cost of one partial schedule takes a step.
    void chargeBound()
    {
        constexpr std::uint32_t stepsBetweenLoans = 1 << 17;
        constexpr std::int64_t lentSteps = 4000;
        if (m_search.spend() && ++m_steps % stepsBetweenLoans == 0 && m_annealer != nullptr) {
            m_annealer->run(lentSteps);
        }
    }

    /// Looking at a choice without bounding it takes a sixteenth of a step. This returns false once the search is over.
    [[nodiscard, gnu::always_inline]] bool chargeSkip()
    {
        constexpr std::uint32_t skipsForAStep = 16;
        if (++m_skips % skipsForAStep == 0) {
            chargeBound();
        }
        return !m_search.isOver();
    }

private:
    Search& m_search;
    Annealer* m_annealer;
    std::uint32_t m_steps = 0;
    std::uint32_t m_skips = 0;
};

/// Rounds a lower bound on a count up, but allows for a floating-point error that may have raised it.
[[nodiscard]] inline double wholeAtLeast(double bound)
{
    bound *= 1 - proofTolerance;
    if (bound >= 0x1p53) {
        return bound;
    }
    const auto whole = static_cast<double>(static_cast<std::int64_t>(bound));
    return whole < bound ? whole + 1 : whole;
}

/// Prunes what cannot beat the incumbent, which is the search's best schedule at that moment. The bounds that it takes
/// leave out leakage and the clock, and it adds them.
class PruneThreshold {
public:
    /// With `breaksTie`, a schedule beats the incumbent by less energy in no more cycles.
    PruneThreshold(const Search& search, bool breaksTie)
        : m_outcome(search.outcome()), m_objective(breaksTie ? Objective::Energy : search.objective()),
          m_breaksTie(breaksTie), m_standby(search.space())
    {
    }

    [[nodiscard]] bool needsEnergy() const { return m_objective != Objective::Latency; }
    [[nodiscard]] bool needsCycles() const
    {
        return m_objective != Objective::Energy || m_breaksTie || m_standby.growsWithCycles();
    }
    [[nodiscard]] bool breaksTie() const { return m_breaksTie; }

    [[nodiscard]] double value(Performance bound) const
    {
        // The incumbent of a tie is proved to have the fewest cycles.
        bound.energyPj += m_standby.at(m_breaksTie ? m_outcome.performance.cycles : bound.cycles);
        return valueOf(m_objective, bound);
    }

    /// It is infinite while there is no incumbent.
    [[nodiscard]] double incumbent() const
    {
        return m_outcome.best ? valueOf(m_objective, m_outcome.performance) : std::numeric_limits<double>::infinity();
    }

    /// Returns whether a schedule with these lower bounds might beat the incumbent.
    [[nodiscard]] bool admits(Performance bound) const
    {
        return !m_outcome.best || (value(bound) < incumbent() * (1 - proofTolerance) &&
                                   (!m_breaksTie || bound.cycles <= m_outcome.performance.cycles));
    }

private:
    const SearchOutcome& m_outcome;
    Objective m_objective;
    bool m_breaksTie;
    StandbyBound m_standby;
};

/// Finds the best schedule and proves it so, from whatever the search has found before. For latency it then finds the
/// least energy at that latency. It returns false if the budget or the memory ran out first.
bool proveOptimum(StepBudget& budget);

} // namespace accelscope::spatial
