#pragma once

#include "core/model/run_context.h"
#include "simulators/serving/engine/server.h"

namespace accelscope::serving {

enum class Router { LeastLoaded, RoundRobin, Prefix };

/// Equal servers behind a router. A pipeline counts as one server for each batch that it has in flight.
struct Cluster {
    Limits limits; ///< of each server
    Policy policy;
    bool isSteady = false; ///< see PolicyKind
    std::size_t servers = 1;
    std::size_t prefillServers = 0; ///< more, which only run prompts
    Router router = Router::LeastLoaded;
    std::int64_t window = 0; ///< see Service
    double cacheBytesPerToken = 0;
    double transferBytesPerNs = 1; ///< from each prefill server

    [[nodiscard]] std::size_t allServers() const { return servers + prefillServers; }
};

struct Watching {
    bool countsWork = false; ///< see StepCosts::count
    Observer observer;
};

/// Serves every request. Each must fit a server's cache by itself.
[[nodiscard]] Outcome serve(const Cluster& cluster, const Requests& requests, StepCosts& costs,
                            const RunContext& context, const Watching& watching = {});

} // namespace accelscope::serving
