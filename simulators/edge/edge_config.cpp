#include "simulators/edge/edge_config.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/workload/networks/built_in.h"
#include "core/workload/workload_parameters.h"
#include "simulators/edge/import/measurement_files.h"

#include <algorithm>

namespace accelscope::edge {
namespace {

ImportSettings importSettings(const RunSpec& spec)
{
    ImportSettings settings{.skipsBadRows = spec.boolean("skip_bad_rows")};
    for (const SetupText& text : setupTexts) {
        settings.defaults.*text.member = trimmed(spec.parameters[text.name].toString());
    }
    settings.defaults.threads = spec.has("threads") ? spec.integer("threads") : 0;
    if (spec.has("idle_power_w")) {
        settings.idlePowerW = spec.number("idle_power_w");
    }
    return settings;
}

Dataset gatherDataset(const RunSpec& spec, RunContext& context)
{
    if (const InputFile* file = spec.file("measurements")) {
        ImportSettings settings = importSettings(spec);
        settings.checkpoint = [&context] { context.throwIfCancelled(); };
        return analyse(importMeasurements(*file, spec.file("models"), settings), context);
    }
    if (spec.is("measurements", "etbench")) {
        return fittedPresets();
    }
    MeasurementSet set = importMeasurements(
        InputFile::fromBytes("phones.csv", std::string(resource("presets/edge/phones.csv"))), nullptr, {});
    set.warnings.clear(); // that most of its CNNs have no counts is nothing that the user could mend
    return analyse(std::move(set), context);
}

Model inBatch(Model model, std::int64_t batch)
{
    for (const CountColumn& column : countColumns) {
        if (column.member != &OperatorCounts::operators && column.member != &OperatorCounts::parameters) {
            (*model.counts).*column.member = checkedMultiply((*model.counts).*column.member, batch);
        }
    }
    return model;
}

Model countWorkload(const RunSpec& spec, RunContext& context, Config& config)
{
    std::vector<std::string>& warnings = config.warnings;
    if (spec.integer("weight_bits") != workloadBits || spec.integer("activation_bits") != workloadBits) {
        warnings.emplace_back("weight_bits and activation_bits change nothing here: each prediction is for the "
                              "precision that its series was measured in. Select one with only_precision");
    }
    const Model* ofSuite = findBy(suiteModels(), spec.text("workload"), &Model::name);
    if (spec.file("workload") == nullptr && ofSuite != nullptr) {
        if (context.wantsDetails() && findBy(builtInNetworks(), ofSuite->name, &BuiltInNetwork::name) != nullptr) {
            config.graph = loadWorkload(spec, context);
        }
        return inBatch(*ofSuite, spec.integer("batch"));
    }
    const std::shared_ptr<const Workload> workload = loadWorkload(spec, context);
    warnings.insert(warnings.end(), workload->warnings.begin(), workload->warnings.end());
    if (std::ranges::all_of(workload->layers, &Layer::isCompute)) {
        warnings.emplace_back("the workload lists only compute layers, so the predictions leave out its activations "
                              "and norms, and are too low. An ONNX file has them");
    }
    config.graph = workload;
    return modelOf(*workload);
}

} // namespace

Config configOf(const RunSpec& spec, RunContext& context)
{
    const auto only = [&](const std::string& what) { return spec.parameters["only_" + what].toString(); };
    Config config{.dataset = context.shared<Dataset>(
                      spec,
                      {"measurements", "models", "device", "processor", "engine", "precision", "threads",
                       "idle_power_w", "skip_bad_rows"},
                      [](const RunSpec& part, RunContext& lent) { return gatherDataset(part, lent); }),
                  .filter = {.setup = {only("device"), only("processor"), only("engine"), only("precision"),
                                       spec.has("only_threads") ? spec.integer("only_threads") : 0},
                             .model = only("model")},
                  .maxRows = static_cast<std::size_t>(spec.integer("max_rows"))};
    config.warnings = config.dataset->set.warnings;
    config.workload = countWorkload(spec, context, config);
    return config;
}

} // namespace accelscope::edge
