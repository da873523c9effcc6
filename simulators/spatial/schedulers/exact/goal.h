#pragma once

#include "simulators/spatial/search/search.h"

namespace accelscope::spatial {

/// The least whole number that a count can be, if `bound` is a lower bound on it that rounding may have raised a
/// little.
[[nodiscard]] inline double wholeAtLeast(double bound)
{
    bound *= 1 - proofTolerance;
    if (bound >= 0x1p53) {
        return bound;
    }
    const auto whole = static_cast<double>(static_cast<std::int64_t>(bound));
    return whole < bound ? whole + 1 : whole;
}

/// What one round of branch and bound looks for: a schedule better than the search's best, whichever that is by then.
class Goal {
public:
    /// With `breaksTie`, it is one with less energy and no more cycles.
    Goal(const Search& search, bool breaksTie)
        : m_outcome(search.outcome()), m_objective(breaksTie ? Objective::Energy : search.objective()),
          m_breaksTie(breaksTie)
    {
    }

    [[nodiscard]] bool needsEnergy() const { return m_objective != Objective::Latency; }
    [[nodiscard]] bool needsCycles() const { return m_objective != Objective::Energy || m_breaksTie; }
    [[nodiscard]] bool breaksTie() const { return m_breaksTie; }

    [[nodiscard]] double value(Performance bound) const { return valueOf(m_objective, bound); }

    /// Whether a schedule with these lower bounds might still be what is looked for.
    [[nodiscard]] bool admits(Performance bound) const
    {
        return !m_outcome.best || (value(bound) < value(m_outcome.performance) * (1 - proofTolerance) &&
                                   (!m_breaksTie || bound.cycles <= m_outcome.performance.cycles));
    }

private:
    const SearchOutcome& m_outcome;
    Objective m_objective;
    bool m_breaksTie;
};

} // namespace accelscope::spatial
