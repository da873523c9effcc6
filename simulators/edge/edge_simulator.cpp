#include "simulators/edge/edge_simulator.h"

#include "core/base/checked.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/workload/workload_parameters.h"
#include "simulators/edge/analysis/statistics.h"
#include "simulators/edge/edge_descriptor.h"
#include "simulators/edge/import/measurement_files.h"
#include "simulators/edge/tables/measured_tables.h"
#include "simulators/edge/tables/predicted_tables.h"
#include "simulators/edge/tables/table_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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
        return analyse(importMeasurements(*file, spec.file("models"), importSettings(spec)), context);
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

/// The median over the slice's measurements, each predicted without itself.
Value leftOutError(const Evidence& evidence, const Slice& slice, std::optional<double> LeftOut::* member)
{
    std::vector<double> errors;
    for (const std::size_t index : slice.measurements) {
        if (const std::optional<double> predictedMs = evidence.comparisons[index].leftOut.*member) {
            errors.push_back(std::abs(*predictedMs / evidence.set.measurements[index].latencyMs - 1));
        }
    }
    return cell(median(std::move(errors)));
}

Record metricsOf(const Evidence& evidence, const Slice& slice, const std::vector<Prediction>& predictions,
                 const Model& workload)
{
    Record metrics;
    if (!predictions.empty()) {
        const Prediction& best = *std::ranges::min_element(predictions, {}, &Prediction::latencyMs);
        metrics.set("best_latency_ms", best.latencyMs);
        metrics.set("best_error", cell(evidence.series[best.setup].fit->familyOut.median));
        metrics.set("best_setup", setupName(evidence.set.setups[best.setup]));
    }
    metrics.set("model_out_error", leftOutError(evidence, slice, &LeftOut::modelOutMs));
    metrics.set("family_out_error", leftOutError(evidence, slice, &LeftOut::familyOutMs));
    metrics.set("measurement_count", slice.measurements.size());
    metrics.set("series_count", slice.setups.size());
    metrics.set("macs", workload.counts->macs());
    return metrics;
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

void warnOfPredictions(const Evidence& evidence, const Slice& slice, const std::vector<Prediction>& predictions,
                       std::vector<std::string>& warnings)
{
    const std::size_t total = slice.setups.size();
    const auto unfitted = static_cast<std::size_t>(
        std::ranges::count_if(slice.setups, [&](std::size_t setup) { return !evidence.series[setup].fit; }));
    if (unfitted > 0) {
        warnings.push_back(fmt::format("no prediction for {} of {} series: a fit needs at least {} models whose "
                                       "operators are known, so that one can be left out to check it",
                                       unfitted, total, fewestFittedModels));
    }
    if (unfitted + predictions.size() < total) {
        warnings.push_back(fmt::format("no prediction for {} of {} series, whose fit gives the workload's operators "
                                       "no cost",
                                       total - unfitted - predictions.size(), total));
    }
    const auto isOutside = [](const Prediction& prediction) { return !prediction.excess.empty(); };
    if (const auto first = std::ranges::find_if(predictions, isOutside); first != predictions.end()) {
        warnings.push_back(fmt::format("{} of {} predictions are extrapolated ({}), so their error may be far above "
                                       "the left-out error",
                                       std::ranges::count_if(predictions, isOutside), predictions.size(),
                                       first->excess));
    }
    const auto ofFewFamilies = std::ranges::count_if(
        predictions, [&](const Prediction& prediction) { return evidence.series[prediction.setup].fit->families < 2; });
    if (ofFewFamilies > 0) {
        warnings.push_back(fmt::format("{} of {} predictions rest on one family of models, so their error for another "
                                       "architecture is not known",
                                       ofFewFamilies, predictions.size()));
    }
}

class EdgeSimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return edgeDescriptor(); }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const auto shared = context.shared<Evidence>(evidenceKey(spec), [&] { return gatherEvidence(spec, context); });
        const Evidence& evidence = *shared;
        const Slice slice = selectSlice(evidence, spec);
        if (slice.setups.empty() || (slice.measurements.empty() && !evidence.set.measurements.empty())) {
            return Result::infeasible("nothing was measured with this combination of the only_ parameters, and a "
                                      "setup without measurements cannot be predicted. Leave one of them out");
        }
        Result result{.warnings = evidence.set.warnings};
        const Model workload = countWorkload(spec, context, result.warnings);
        const std::vector<Prediction> predictions = predict(evidence, slice, workload);
        result.metrics = metricsOf(evidence, slice, predictions, workload);
        warnOfPredictions(evidence, slice, predictions, result.warnings);
        const auto maxRows = static_cast<std::size_t>(spec.integer("max_rows"));
        if (slice.measurements.size() > maxRows) {
            result.warnings.push_back(fmt::format("the table `measurements` and its figures have only the first {} of "
                                                  "{} rows; all else uses every row. Choose a slice, or raise max_rows",
                                                  maxRows, slice.measurements.size()));
        }
        result.tables.push_back(predictionsTable(evidence, predictions));
        result.tables.push_back(measurementsTable(evidence, slice, maxRows));
        context.throwIfCancelled();
        result.tables.push_back(scoresTable(evidence, slice));
        result.tables.push_back(speedupsTable(evidence, slice));
        result.tables.push_back(scalingTable(evidence, slice));
        result.tables.push_back(seriesTable(evidence, slice));
        result.tables.push_back(estimatesTable(evidence, slice));
        result.tables.push_back(modelsTable(evidence, slice, workload));
        return result;
    }
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<EdgeSimulator>();
}

} // namespace accelscope::edge
