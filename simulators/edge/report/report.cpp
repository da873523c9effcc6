#include "simulators/edge/report/report.h"

#include "core/base/statistics.h"
#include "simulators/edge/report/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::edge {
namespace {

/// The median over the slice's measurements, each predicted without itself.
Value leftOutError(const Dataset& dataset, const Slice& slice, std::optional<double> LeftOut::* member)
{
    std::vector<double> errors;
    for (const std::size_t index : slice.measurements) {
        if (const std::optional<double> predictedMs = dataset.derived[index].leftOut.*member) {
            errors.push_back(std::abs(*predictedMs / dataset.set.measurements[index].latencyMs - 1));
        }
    }
    return errors.empty() ? Value() : quantile(std::move(errors), 0.5);
}

struct BestPrediction {
    double latencyMs;
    const Setup& setup;
    const LatencyFit& fit;
};

const Columns<BestPrediction>& bestMetrics()
{
    static const Columns<BestPrediction> declared{
        {{"best_latency_ms", "Best predicted latency", "ms",
          "The workload's lowest predicted latency on any series, leaving out mere lower bounds.", Better::Lower, true},
         [](auto& best) { return best.latencyMs; }},
        {{"best_error", "Its left-out error", "share", "That series' median error with a model's family left out.",
          Better::Lower, true},
         [](auto& best) { return best.fit.familyOut.median; }},
        {{"best_setup", "Best setup", "", "The series that gives the lowest prediction.", Better::Neither, true},
         [](auto& best) { return setupName(best.setup); }}};
    return declared;
}

const Columns<Findings>& sliceMetrics()
{
    static const Columns<Findings> declared{
        {{"model_out_error", "Error, model left out", "share",
          "The median error over all measurements shown, each predicted without itself.", Better::Lower},
         [](auto& all) { return leftOutError(all.dataset, all.slice, &LeftOut::modelOutMs); }},
        {{"family_out_error", "Error, family left out", "share",
          "The same, without its whole family: the figure to go by for a new architecture.", Better::Lower},
         [](auto& all) { return leftOutError(all.dataset, all.slice, &LeftOut::familyOutMs); }},
        {{"measurement_count", "Measurements", "", "Latencies shown. The built-in fits come without theirs.",
          Better::Neither, true},
         [](auto& all) { return all.slice.measurements.size(); }},
        {{"series_count", "Series", "", "Combinations of device, processor, engine, precision and threads shown."},
         [](auto& all) { return all.slice.setups.size(); }},
        {{"macs", "MACs", "", "Multiply-accumulates in one pass of the workload."},
         [](auto& all) { return all.workload.counts->macs(); }}};
    return declared;
}

/// With a graph, it adds the best setup's network too.
void reportBest(const Findings& findings, const Workload* graph, Result& result)
{
    const std::vector<Prediction>& all = findings.predictions;
    const std::vector<Setup>& setups = findings.dataset.set.setups;
    const auto best = std::ranges::min_element(
        all, {}, [](const Prediction& one) { return std::pair(one.isLowerBound(), one.latencyMs); });
    if (best != all.end() && !best->isLowerBound()) {
        setMetrics(result.metrics, bestMetrics(),
                   {best->latencyMs, setups[best->setup], *findings.dataset.series[best->setup].fit});
        if (graph != nullptr) {
            addNetwork(*graph, setups[best->setup], *findings.dataset.series[best->setup].fit, best->latencyMs, result);
        }
        if (best->uncosted) {
            result.warnings.push_back(
                fmt::format("the best setup's fit has no cost for {}, so its latency does not grow with them. "
                            "That holds only up to the size of the measured models",
                            best->uncosted->name));
        }
    }
    if (const auto first = std::ranges::find_if(all, &Prediction::isLowerBound); first != all.end()) {
        result.warnings.push_back(
            fmt::format("{} of {} predictions are only lower bounds, and are left out of the ranks and the best setup: "
                        "the fit of {} has no cost for {}, and the workload has more than any measured model. Measure "
                        "a model or batch of this size there",
                        std::ranges::count_if(all, &Prediction::isLowerBound), all.size(),
                        setupName(setups[first->setup]), first->uncosted->name));
    }
}

void warnOfPredictions(const Dataset& dataset, const Slice& slice, const std::vector<Prediction>& predictions,
                       std::vector<std::string>& warnings)
{
    const std::size_t total = slice.setups.size();
    const auto unfitted = static_cast<std::size_t>(
        std::ranges::count_if(slice.setups, [&](std::size_t setup) { return !dataset.series[setup].fit; }));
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
        predictions, [&](const Prediction& prediction) { return dataset.series[prediction.setup].fit->families < 2; });
    if (ofFewFamilies > 0) {
        warnings.push_back(fmt::format("{} of {} predictions rest on one family of models, so their error for another "
                                       "architecture is not known",
                                       ofFewFamilies, predictions.size()));
    }
}

} // namespace

std::vector<Metric> declareMetrics()
{
    return concatenated({declaredMetrics(bestMetrics()), declaredMetrics(sliceMetrics())});
}

std::vector<TableDeclaration> declareTables()
{
    return concatenated<TableDeclaration>(
        {{declarePredictionsTable()}, declareMeasuredTables(), declareFittedTables()});
}

Result report(const Config& config, const Slice& slice, RunContext& context)
{
    const Dataset& dataset = *config.dataset;
    Findings findings{dataset, slice, config.workload, std::vector<SetupCells>(dataset.set.setups.size()),
                      predict(dataset, slice, config.workload)};
    for (const std::size_t setup : slice.setups) {
        findings.cells[setup] = {dataset.set.setups[setup], slice.labels[setup]};
    }
    context.throwIfCancelled();

    Result result{.warnings = config.warnings};
    reportBest(findings, context.wantsDetails() ? config.graph.get() : nullptr, result);
    setMetrics(result.metrics, sliceMetrics(), findings);
    warnOfPredictions(dataset, slice, findings.predictions, result.warnings);
    if (slice.measurements.size() > config.maxRows) {
        result.warnings.push_back(fmt::format("the table `measurements` and its figures have only the first {} of "
                                              "{} rows; all else uses every row. Choose a slice, or raise max_rows",
                                              config.maxRows, slice.measurements.size()));
    }
    result.tables.push_back(predictionsTable(findings));
    addMeasuredTables(findings, config.maxRows, result.tables);
    context.throwIfCancelled();
    addFittedTables(findings, result.tables);
    return result;
}

} // namespace accelscope::edge
