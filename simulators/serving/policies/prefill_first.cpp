#include "simulators/serving/engine/policy.h"

namespace accelscope::serving {
namespace {

void prefillOrDecode(Scheduler& scheduler)
{
    bool hasPrompts = false;
    while (scheduler.admit()) {
        hasPrompts = true;
    }
    if (!hasPrompts) {
        scheduler.runAll();
    }
}

} // namespace

PolicyKind prefillFirstPolicy()
{
    return {.name = "prefill-first",
            .label = "Prefill first",
            .help = "As in early vLLM: whole prompts run as soon as they fit, while decoding waits.",
            .make = [](const RunSpec&) { return Policy(prefillOrDecode); },
            .isSteady = true};
}

} // namespace accelscope::serving
