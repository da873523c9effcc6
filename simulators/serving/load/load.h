#pragma once

#include "core/model/descriptor.h"
#include "simulators/serving/engine/requests.h"
#include "simulators/shared/requests/request_stream.h"

namespace accelscope::serving {

/// Its lengths are the prompts and then the outputs.
struct TokenTrace : RequestTrace {
    std::shared_ptr<const Prefixes> prefixes;
    std::int64_t firstArrivalNs = 0;
};

struct Load {
    Arrivals arrivals;
    std::int64_t clients = 0;                ///< above 0 for a closed loop
    std::shared_ptr<const TokenTrace> trace; ///< if null, lengths are uniform from a share of the next two up to them
    std::int64_t inputTokens = 1;
    std::int64_t outputTokens = 1;
    double shortestShare = 1;
};

[[nodiscard]] std::vector<Parameter> loadParameters();
/// Throws InputError for a bad trace.
[[nodiscard]] Load loadOf(const RunSpec& spec, RunContext& context);
[[nodiscard]] Requests requestsOf(const Load& load, const RunContext& context);

/// Reads our own form, Azure's, Mooncake's, BurstGPT's and Vidur's.
[[nodiscard]] TokenTrace readTokenTrace(const RunSpec& spec);

} // namespace accelscope::serving
