#pragma once

#include "simulators/batching/engine/policy.h"

namespace accelscope::batching {

constexpr const char* bestWord = "best";

/// A policy's numbers take bestWord too, unless the policy gives that word a meaning of its own.
[[nodiscard]] inline bool isTunable(const Parameter& parameter)
{
    const bool isNumber = parameter.kind == ParameterKind::Integer || parameter.kind == ParameterKind::Number;
    return isNumber && parameter.findChoice(bestWord) == nullptr;
}

/// Adds bestWord to its choices, if it is tunable.
[[nodiscard]] Parameter offeringBest(Parameter parameter);

/// What the best value of a policy's parameter is best for.
enum class Objective { Latency, Energy };

/// A run's parameters, but for those of its policy, which reads its own.
struct Config {
    CostModel costs;
    std::shared_ptr<const Trace> trace;
    Arrivals arrivals;
    double latencyTargetMs = 0;
    Objective objective = Objective::Latency;
    bool aimsAtTarget = false; ///< the policy is E-BATCH under dynamic control
    bool findsMaxLoad = false;
    std::int64_t timelineSpans = 0;

    [[nodiscard]] Requests requestsOf(const Arrivals& stream, const RunContext& context) const
    {
        return makeRequests(stream, *trace, costs.decoder != nullptr, context);
    }
};

[[nodiscard]] std::vector<Parameter> declareParameters(const std::vector<PolicyKind>& policies);

/// Files are read once for all the runs of a sweep. Throws InputError for a bad one.
[[nodiscard]] Config configOf(const RunSpec& spec, RunContext& context);

} // namespace accelscope::batching
