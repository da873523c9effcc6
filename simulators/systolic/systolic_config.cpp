#include "simulators/systolic/systolic_config.h"

#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "core/workload/workload_parameters.h"
#include "simulators/shared/array/setup/accelerator_parameters.h"
#include "simulators/shared/array/setup/config_file.h"

namespace accelscope::systolic {
namespace {

Parameter sparsityParameter()
{
    std::vector<Choice> choices{{"dense", "Dense", "Every weight is multiplied."},
                                {"workload", "As in the workload", "Each layer has the N:M of its row in a topology."}};
    for (const char* ratio : {"1:2", "1:4", "2:4", "3:4", "1:8", "2:8", "4:8"}) {
        choices.push_back({ratio, ratio, "In every layer with weights."});
    }
    return declare::choice("weight_sparsity", "N:M sparsity",
                           "Of each M weights along a dot product, only N are stored and multiplied.", choices)
        .group("Timing");
}

std::optional<StructuredSparsity> sparsityOf(const RunSpec& spec)
{
    const std::string& name = spec.text("weight_sparsity");
    if (name == "workload") {
        return std::nullopt;
    }
    return name == "dense" ? StructuredSparsity() : StructuredSparsity{name[0] - '0', name[2] - '0'};
}

} // namespace

std::vector<Parameter> declareParameters()
{
    return concatenated<Parameter>(
        {workloadParameters(), designParameters(), {sparsityParameter()}, unitCostParameters()});
}

Config configOf(const RunSpec& spec, RunContext& context)
{
    Config config{acceleratorOf(spec), loadWorkload(spec, context)};
    context.throwIfCancelled();
    config.plan =
        context.shared<NetworkPlan>(spec.text("convention") + spec.text("weight_sparsity") + workloadKey(spec), [&] {
            return planNetwork(*config.workload, config.accelerator.design.convention, sparsityOf(spec));
        });
    checkTracedLayer(config.accelerator.memory, config.plan->arraySteps.size());
    config.warnings = config.workload->warnings;
    if (!spec.is("weight_sparsity", "dense")) {
        std::erase_if(config.warnings, [](const std::string& warning) { return warning.starts_with(sparsityWarning); });
    }
    if (const InputFile* file = spec.file("config")) {
        const auto read = context.shared<ConfigFile>(file->digest, [file] { return readConfigFile(*file); });
        config.warnings.insert(config.warnings.end(), read->warnings.begin(), read->warnings.end());
    }
    return config;
}

} // namespace accelscope::systolic
