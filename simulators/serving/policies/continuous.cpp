#include "core/model/parameter_builder.h"
#include "simulators/serving/policies/policies.h"

namespace accelscope::serving {
namespace {

Policy makeContinuous(const RunSpec& spec)
{
    const std::int64_t limit = spec.integer("chunk_limit");
    const Admission admission{.mostTokens = limit > 0 ? limit : anyTokens,
                              .mayChunk = spec.boolean("chunked_prefill"),
                              .testsWholePrompt = spec.boolean("admit_whole_prompt")};
    return [admission](Scheduler& scheduler) {
        scheduler.runAll(admission.mostTokens);
        for (bool admits = scheduler.preempted().empty(); admits;) {
            admits = scheduler.admit(admission);
        }
    };
}

} // namespace

PolicyKind continuousPolicy()
{
    using namespace declare;
    return {.name = "continuous",
            .label = "Continuous",
            .help = "vLLM's V1 scheduler: running requests go first, and prompts fill the rest of the step.",
            .parameters = {flag("chunked_prefill", "Chunked prefill", "A prompt may be cut to fit a step's budget.")
                               .byDefault(true),
                           integer("chunk_limit", "Longest chunk",
                                   "Of one request in one step; 0 for no limit. vLLM's long_prefill_token_threshold.")
                               .unit("tokens")
                               .range(0, 1e9)
                               .byDefault(0),
                           flag("admit_whole_prompt", "Admit whole prompts",
                                "A request starts only if blocks are free for all its prompt. vLLM's "
                                "scheduler_reserve_full_isl.")
                               .byDefault(true)},
            .make = makeContinuous,
            .isSteady = true};
}

} // namespace accelscope::serving
