#include "core/base/collections.h"
#include "core/model/parameter_builder.h"
#include "simulators/batching/batching_config.h"
#include "simulators/batching/script/script_parameters.h"
#include "simulators/batching/script/script_policy.h"

namespace accelscope::batching {

/// It has no `make`: each run has a ScriptedRun in its place.
PolicyKind scriptPolicy()
{
    Parameter file = declare::file(scriptParameter, "Script", "A policy written in Lua.", {".lua"})
                         .orWords({{"example", "Example", "The requests with the fewest steps left go first."}})
                         .byDefault("example");
    file.fileParameters = [](const InputFile& script) {
        return mapped<Parameter>(parametersOfScript(script), offeringBest);
    };
    file.invitation = "Write my own policy";
    file.example = exampleScript;
    return {.name = scriptParameter,
            .label = "Script",
            .help = "A policy of your own, in Lua.",
            .parameters = {file, declare::text(file.name + ".", "The script's parameters",
                                               "Those that it declares, as in script.slice_steps=8,32.")}};
}

} // namespace accelscope::batching
