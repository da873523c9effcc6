#pragma once

#include "simulators/serving/devices/gpu.h"
#include "simulators/serving/engine/cluster.h"
#include "simulators/serving/load/load.h"

namespace accelscope::serving {

constexpr double usualMemoryShare = 0.9;
constexpr int mostReplicas = 256;

/// A model on servers. The cluster's blocks are 0 until it is fitted into a device's memory. With `replicas=fewest`, it
/// has the most replicas until it is sized.
struct Deployment {
    Placement placement;
    Cluster cluster;
    double memoryShare = usualMemoryShare;

    [[nodiscard]] std::int64_t chips() const
    {
        return placement.tensorChips * static_cast<std::int64_t>(cluster.allServers());
    }
};

[[nodiscard]] std::vector<Parameter> declareParameters(const std::vector<PolicyKind>& policies);
[[nodiscard]] Deployment deploymentOf(const RunSpec& spec, const PolicyKind& policy, RunContext& context);

/// Gives the cache what the weights leave of the memory, unless its blocks are set. If the weights, the cache or the
/// longest request do not fit, it returns why.
[[nodiscard]] std::optional<std::string> fitIntoMemory(Deployment& deployment, double chipBytes,
                                                       const Requests& requests);

} // namespace accelscope::serving
