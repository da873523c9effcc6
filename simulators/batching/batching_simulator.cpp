#include "simulators/batching/batching_simulator.h"

#include "core/base/resources.h"
#include "simulators/batching/analysis/capacity.h"
#include "simulators/batching/analysis/tuning.h"
#include "simulators/batching/engine/timeline_recorder.h"
#include "simulators/batching/policies/policies.h"
#include "simulators/batching/report/report.h"
#include "simulators/batching/script/script_parameters.h"
#include "simulators/batching/script/script_policy.h"

#include <algorithm>

namespace accelscope::batching {
namespace {

class BatchingSimulator final : public Simulator {
public:
    explicit BatchingSimulator(std::vector<PolicyKind> policies) : m_policies(std::move(policies)) {}

    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const Config config = configOf(spec, context);
        const PolicyKind& listed = *std::ranges::find(m_policies, spec.text("policy"), &PolicyKind::name);
        std::optional<ScriptedRun> script;
        if (spec.has(scriptParameter)) {
            script.emplace(spec, context);
        }
        const System given{config, script ? script->trialPolicy() : listed, spec, context};
        std::optional<double> maxLoad;
        Tuned atMaxLoad;
        if (config.findsMaxLoad) {
            atMaxLoad = tuneForMaxLoad(given);
            maxLoad = maxLoadRps(given.with(atMaxLoad.spec));
        }

        const Tuned tuned = tuneForRun(given);
        const System system = given.with(tuned.spec);
        const Requests requests = config.requestsOf(config.arrivals, context);
        std::optional<TimelineRecorder> timeline;
        if (context.wantsDetails() && config.timelineSpans > 0) {
            timeline.emplace(config.costs, config.timelineSpans);
        }
        const Outcome outcome = serve({config, script ? script->policy() : listed, tuned.spec, context}, requests,
                                      timeline ? &*timeline : nullptr);
        Result result = report({config, requests, outcome, exceededCapacityRps(system, requests, outcome),
                                tuned.settings, maxLoad, atMaxLoad.settings});
        if (context.wantsDetails()) {
            addMachineDetails(config.costs, requests, outcome, timeline ? &*timeline : nullptr,
                              !context.wantsPictures(), result);
        }
        if (context.wantsDetails() && config.costs.memory.device) {
            result.details.files.push_back(traceFile(config.costs.memory, config.costs.tracedStreams));
        }
        if (script) {
            script->addTo(result, context.wantsDetails());
        }
        return result;
    }

private:
    std::vector<PolicyKind> m_policies;
    Descriptor m_descriptor = withResults(
        {.id = "batching",
         .title = "RNN batching",
         .question = "Which batching policy serves requests of varying length with the least latency and energy?",
         .modelVersion = 2,
         .parameters = declareParameters(m_policies),
         .figures = std::string(resource("figures/batching.yaml")),
         .additive = {{"throughput_rps", CostKind::Time},
                      {"duration_s", CostKind::Time},
                      {"energy_per_request_mj", CostKind::Energy},
                      {"requests_per_joule", CostKind::Energy}}});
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
