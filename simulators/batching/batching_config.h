#pragma once

#include "simulators/batching/engine/policy.h"

namespace accelscope::batching {

/// A run's parameters, but for those of its policy, which reads its own.
struct Config {
    CostModel costs;
    std::shared_ptr<const Trace> trace;
    Arrivals arrivals;
    double latencyTargetMs = 0;
    bool aimsAtTarget = false; ///< the policy is E-BATCH under dynamic control
    bool findsMaxLoad = false;
    std::int64_t timelineSpans = 0;
};

[[nodiscard]] std::vector<Parameter> declareParameters(const std::vector<PolicyKind>& policies);

/// Files are read once for all the runs of a sweep. Throws InputError for a bad one.
[[nodiscard]] Config configOf(const RunSpec& spec, RunContext& context);

} // namespace accelscope::batching
