#pragma once

#include "simulators/spatial/search/search.h"

namespace accelscope::spatial {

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

/// Prunes what cannot beat the incumbent, which is the search's best schedule at that moment.
class PruneThreshold {
public:
    /// With `breaksTie`, a schedule beats the incumbent by less energy in no more cycles.
    PruneThreshold(const Search& search, bool breaksTie)
        : m_outcome(search.outcome()), m_objective(breaksTie ? Objective::Energy : search.objective()),
          m_breaksTie(breaksTie)
    {
    }

    [[nodiscard]] bool needsEnergy() const { return m_objective != Objective::Latency; }
    [[nodiscard]] bool needsCycles() const { return m_objective != Objective::Energy || m_breaksTie; }
    [[nodiscard]] bool breaksTie() const { return m_breaksTie; }

    [[nodiscard]] double value(Performance bound) const { return valueOf(m_objective, bound); }

    /// Returns whether a schedule with these lower bounds might beat the incumbent.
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
