#pragma once

#include "simulators/spatial/search/annealer.h"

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
    [[nodiscard]] bool chargeSkip()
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

} // namespace accelscope::spatial
