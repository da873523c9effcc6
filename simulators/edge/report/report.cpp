#include "simulators/edge/report/report.h"

#include "core/base/statistics.h"
#include "simulators/edge/report/measured_tables.h"
#include "simulators/edge/report/predicted_tables.h"
#include "simulators/edge/report/table_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::edge {
namespace {

/// The median over the slice's measurements, each predicted without itself.
Value leftOutError(const Evidence& evidence, const Slice& slice, std::optional<double> LeftOut::* member)
{
    std::vector<double> errors;
    for (const std::size_t index : slice.measurements) {
        if (const std::optional<double> predictedMs = evidence.comparisons[index].leftOut.*member) {
            errors.push_back(std::abs(*predictedMs / evidence.set.measurements[index].latencyMs - 1));
        }
    }
    return errors.empty() ? Value() : quantile(std::move(errors), 0.5);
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

} // namespace

Result report(const Evidence& evidence, const Slice& slice, const Model& workload, std::size_t maxRows,
              RunContext& context)
{
    Result result;
    const std::vector<Prediction> predictions = predict(evidence, slice, workload);
    context.throwIfCancelled();
    result.metrics = metricsOf(evidence, slice, predictions, workload);
    warnOfPredictions(evidence, slice, predictions, result.warnings);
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

} // namespace accelscope::edge
