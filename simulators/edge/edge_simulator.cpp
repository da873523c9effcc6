#include "simulators/edge/edge_simulator.h"

#include "core/base/checked.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/workload/workload_parameters.h"
#include "simulators/edge/edge_descriptor.h"
#include "simulators/edge/import/measurement_files.h"
#include "simulators/edge/report/report.h"

#include <algorithm>

namespace accelscope::edge {
namespace {

ImportSettings importSettings(const RunSpec& spec)
{
    ImportSettings settings{.skipsBadRows = spec.boolean("skip_bad_rows")};
    for (const SetupText& text : setupTexts) {
        settings.fallback.*text.member = trimmed(spec.parameters[text.name].toString());
    }
    settings.fallback.threads = spec.has("threads") ? spec.integer("threads") : 0;
    if (spec.has("idle_power_w")) {
        settings.idlePowerW = spec.number("idle_power_w");
    }
    return settings;
}

Evidence gatherEvidence(const RunSpec& spec, RunContext& context)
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

std::string evidenceKey(const RunSpec& spec)
{
    std::string key = "edge evidence";
    for (const std::string_view name : {"measurements", "models", "device", "processor", "engine", "precision",
                                        "threads", "idle_power_w", "skip_bad_rows"}) {
        const InputFile* file = spec.file(name);
        key += "\n" + (file != nullptr ? file->digest + file->name : spec.parameters[name].toString());
    }
    return key;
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

Model countWorkload(const RunSpec& spec, RunContext& context, std::vector<std::string>& warnings)
{
    if (spec.integer("weight_bits") != workloadBits || spec.integer("activation_bits") != workloadBits) {
        warnings.emplace_back("weight_bits and activation_bits change nothing here: each prediction is for the "
                              "precision that its series was measured in. Select one with only_precision");
    }
    const auto ofSuite = std::ranges::find(suiteModels(), spec.text("workload"), &Model::name);
    if (spec.file("workload") == nullptr && ofSuite != suiteModels().end()) {
        return inBatch(*ofSuite, spec.integer("batch"));
    }
    const std::shared_ptr<const Workload> workload = loadWorkload(spec, context);
    warnings.insert(warnings.end(), workload->warnings.begin(), workload->warnings.end());
    if (std::ranges::all_of(workload->layers, &Layer::isCompute)) {
        warnings.emplace_back("the workload lists only compute layers, so the predictions leave out its activations "
                              "and norms, and are too low. An ONNX file has them");
    }
    return modelOf(*workload);
}

class EdgeSimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const auto shared = context.shared<Evidence>(evidenceKey(spec), [&] { return gatherEvidence(spec, context); });
        const Evidence& evidence = *shared;
        context.throwIfCancelled();
        const Slice slice = selectSlice(evidence, spec);
        if (slice.setups.empty() || (slice.measurements.empty() && !evidence.set.measurements.empty())) {
            return Result::infeasible("nothing was measured with this combination of the only_ parameters, and a "
                                      "setup without measurements cannot be predicted. Leave one of them out");
        }
        std::vector<std::string> warnings = evidence.set.warnings;
        const Model workload = countWorkload(spec, context, warnings);
        Result result = report(evidence, slice, workload, static_cast<std::size_t>(spec.integer("max_rows")), context);
        result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
        return result;
    }

private:
    Descriptor m_descriptor = makeDescriptor();
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<EdgeSimulator>();
}

} // namespace accelscope::edge
