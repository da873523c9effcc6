#pragma once

#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/mutator.h"
#include "simulators/spatial/search/search.h"

namespace accelscope::spatial {

/// Simulated annealing that need not know its budget: it cools in rounds that grow longer, which start by turns from
/// the best schedule so far and from a random one.
class Annealer {
public:
    explicit Annealer(Search& search);

    /// Goes on for so many steps, or until the search is over.
    void run(std::int64_t steps);

private:
    void startRound();
    void step();

    Search& m_search;
    Mutator m_mutator;
    Draft m_draft;
    Schedule m_current;
    Schedule m_candidate;
    double m_loss = 0;
    double m_temperature = 0;
    double m_cooling = 1;
    std::int64_t m_round = 0;
    std::int64_t m_stepsLeft = 0; ///< in this round
};

} // namespace accelscope::spatial
