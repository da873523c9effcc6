#pragma once

#include "simulators/serving/analysis/latencies.h"
#include "simulators/serving/engine/cluster.h"
#include "simulators/shared/requests/request_stream.h"

namespace accelscope::serving {

struct Targets {
    double firstTokenMs = 0;
    double laterTokenMs = 0;

    /// By the 99th percentile of each.
    [[nodiscard]] bool areMetBy(const Latencies& latencies) const
    {
        return percentileMs(latencies.firstTokenNs, 990) <= firstTokenMs &&
               (latencies.laterTokenNs.empty() || percentileMs(latencies.laterTokenNs, 990) <= laterTokenMs);
    }
};

/// All are 0 if no load meets the targets.
struct HighestLoad {
    double requestsPerS = 0;
    double users = 0; ///< see meanUsers
};

/// Stretches the requests' arrivals. If they have none of their own, they get Poisson's.
[[nodiscard]] HighestLoad highestLoad(const Cluster& cluster, Requests requests, StepCosts& costs,
                                      const Targets& targets, const Arrivals& arrivals, const RunContext& context);

/// Gives the cluster the fewest servers that meet the targets, in groups of `groupSize` and at most `mostGroups` of
/// them, on the assumption that more never do worse. Its prefill servers stay. If no number will do, it returns why.
[[nodiscard]] std::optional<std::string> sizeForTargets(Cluster& cluster, std::size_t groupSize, std::size_t mostGroups,
                                                        const Requests& requests, StepCosts& costs,
                                                        const Targets& targets, const RunContext& context);

} // namespace accelscope::serving
