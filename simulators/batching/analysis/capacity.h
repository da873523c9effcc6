#pragma once

#include "simulators/batching/engine/engine.h"

namespace accelscope::batching {

/// Gives the policy's capacity in requests a second, if the run's load is above it and the run is not saturated.
/// Capacity is the throughput with a long queue, simulated apart, so the verdict does not depend on the run's length.
[[nodiscard]] std::optional<double> exceededCapacityRps(const System& system, const Requests& requests,
                                                        const Outcome& outcome);

/// The load that the arrivals stand for. A trace has only its own rows to go by.
struct OfferedLoad {
    double rps = 0;
    double meanLength = 0;
};

/// Plays one set of requests faster or slower, to find the loads at which the 99th percentile is within the target.
class LoadSearch {
public:
    /// Saturated arrivals become Poisson.
    LoadSearch(const System& system, Arrivals arrivals);

    [[nodiscard]] bool meetsTarget(const System& system, double loadRps) const;
    /// Loads up to `knownRps` are taken to meet the target.
    [[nodiscard]] double highestRps(const System& system, double knownRps = 0) const;

private:
    Requests m_requests;
    OfferedLoad m_own;
};

/// Searches with the run's own requests.
[[nodiscard]] double maxLoadRps(const System& system);

} // namespace accelscope::batching
