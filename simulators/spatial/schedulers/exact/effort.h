#pragma once

#include "simulators/spatial/search/annealer.h"

namespace accelscope::spatial {

/// Counts a proof's work against the search's budget. During a long proof it lends some steps to annealing, so that the
/// best schedule keeps improving, and with it what the bounds can cut.
class Effort {
public:
    explicit Effort(Search& search, Annealer* annealer = nullptr) : m_search(search), m_annealer(annealer) {}

    [[nodiscard]] Search& search() const { return m_search; }

    /// For bounding the cost of one partial schedule.
    void step()
    {
        constexpr std::uint32_t stepsBetweenLoans = 1 << 17;
        constexpr std::int64_t lentSteps = 4000;
        if (m_search.spend() && ++m_steps % stepsBetweenLoans == 0 && m_annealer != nullptr) {
            m_annealer->run(lentSteps);
        }
    }

    /// For passing over one choice. False once the search is over.
    [[nodiscard]] bool glance()
    {
        constexpr std::uint32_t glancesForAStep = 16;
        if (++m_glances % glancesForAStep == 0) {
            step();
        }
        return !m_search.isOver();
    }

private:
    Search& m_search;
    Annealer* m_annealer;
    std::uint32_t m_steps = 0;
    std::uint32_t m_glances = 0;
};

} // namespace accelscope::spatial
