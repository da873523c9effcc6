#include "simulators/batching/batching_simulator.h"

#include "core/base/text.h"
#include "simulators/batching/analysis/capacity.h"
#include "simulators/batching/batching_descriptor.h"
#include "simulators/batching/engine/timeline_recorder.h"
#include "simulators/batching/policies/policies.h"
#include "simulators/batching/report/report.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::batching {
namespace {

/// Adds whether the policy keeps up with the load and meets the target.
void judge(Result& result, const System& system, const Requests& requests, const Outcome& outcome)
{
    const RunSpec& spec = system.spec;
    const bool isSaturated = spec.is("arrivals", "saturated");
    const std::optional<double> capacity = isSaturated ? std::nullopt : exceededCapacityRps(system, requests, outcome);
    const bool isOverloaded = isSaturated || capacity.has_value();
    const double tailMs = result.metrics["latency_p99_ms"].number();
    const double targetMs = spec.number("latency_target_ms");
    result.metrics.set("offered_rps", requests.ratePerSecond());
    result.metrics.set("overloaded", isOverloaded);
    result.metrics.set("meets_target", !isOverloaded && tailMs <= targetMs);
    if (capacity) {
        result.warnings.push_back(
            fmt::format("overload: the load is above this policy's capacity of about {} requests/s, "
                        "so latency only grows with the number of requests",
                        readableNumber(*capacity, 3)));
    } else if (!isSaturated && tailMs > targetMs && spec.is("max_steps", "auto")) {
        result.warnings.push_back(fmt::format("max_steps=auto missed the target of {} ms: the 99th percentile is {} ms",
                                              readableNumber(targetMs), readableNumber(tailMs)));
    }
}

class BatchingSimulator final : public Simulator {
public:
    explicit BatchingSimulator(std::vector<PolicyKind> policies)
        : m_policies(std::move(policies)), m_descriptor(makeDescriptor(m_policies))
    {
    }

    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const CostModel costs = makeCostModel(spec, loadNetwork(spec, context));
        const std::shared_ptr<const Trace> trace = loadTrace(spec, context);
        const PolicyKind& policy = *std::ranges::find(m_policies, spec.text("policy"), &PolicyKind::name);
        const System system{spec, costs, policy, *trace, context};

        Result result = serveAndReport(system);
        if (spec.boolean("find_max_load")) {
            result.metrics.set("max_load_rps", highestLoadRps(system));
        }
        result.warnings.insert(result.warnings.end(), costs.warnings.begin(), costs.warnings.end());
        result.warnings.insert(result.warnings.end(), trace->warnings.begin(), trace->warnings.end());
        return result;
    }

private:
    static Result serveAndReport(const System& system)
    {
        const RunSpec& spec = system.spec;
        const Requests requests = makeRequests(spec, system.trace, system.context);
        std::optional<TimelineRecorder> timeline;
        if (system.context.wantsDetails() && spec.integer("timeline_spans") > 0) {
            timeline.emplace(system.costs, spec.integer("timeline_spans"));
        }
        const Outcome outcome = serve(system, requests, timeline ? &*timeline : nullptr);
        Result result = report(system.costs, outcome);
        judge(result, system, requests, outcome);
        if (spec.has("requests") && spec.integer("requests") > std::ssize(requests)) {
            result.warnings.push_back(fmt::format("the trace has only {} requests", requests.size()));
        }
        if (timeline) {
            result.details.timelines.push_back(timeline->take());
        }
        return result;
    }

    std::vector<PolicyKind> m_policies;
    Descriptor m_descriptor;
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return makeSimulator(builtInPolicies());
}

std::unique_ptr<Simulator> makeSimulator(std::vector<PolicyKind> policies)
{
    return std::make_unique<BatchingSimulator>(std::move(policies));
}

} // namespace accelscope::batching
