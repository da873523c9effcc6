#include "simulators/edge/analysis/dataset.h"

#include "core/base/collections.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "core/model/run_context.h"

#include <algorithm>
#include <map>

namespace accelscope::edge {
namespace {

/// Writes only to this series and its own derived, so series may be fitted in parallel.
void fitSeries(Dataset& dataset, Series& series)
{
    std::vector<Sample> samples;
    std::vector<std::size_t> fitted;
    for (const std::size_t index : series.measurements) {
        const Measurement& measurement = dataset.set.measurements[index];
        const Model& model = dataset.set.models[measurement.model];
        if (model.counts) {
            samples.push_back({&*model.counts, model.family, measurement.latencyMs});
            fitted.push_back(index);
        }
    }
    if (samples.size() < fewestFittedModels) {
        return;
    }
    const CheckedFit checked = fitLatency(samples);
    series.fit = checked.fit;
    for (std::size_t at = 0; at < fitted.size(); ++at) {
        dataset.derived[fitted[at]].leftOut = checked.leftOut[at];
    }
}

/// Groups the setups by what `common` leaves of them, without those for which it returns nothing.
template <typename Common>
std::map<Setup, std::vector<std::size_t>> groupSetups(const std::vector<Setup>& setups, const Common& common)
{
    std::map<Setup, std::vector<std::size_t>> groups;
    for (std::size_t index = 0; index < setups.size(); ++index) {
        if (std::optional<Setup> key = common(setups[index])) {
            for (std::string* text : {&key->device, &key->processor, &key->engine}) {
                *text = lowerCase(*text);
            }
            groups[*key].push_back(index);
        }
    }
    return groups;
}

/// Sets the speed-up of each measurement in `group` over its model's on `baseline`.
void compareWith(Dataset& dataset, std::size_t baseline, const std::vector<std::size_t>& group,
                 std::optional<double> DerivedValues::* speedup)
{
    const std::vector<Measurement>& measurements = dataset.set.measurements;
    std::map<std::size_t, double> baselineMs;
    for (const std::size_t index : dataset.series[baseline].measurements) {
        baselineMs[measurements[index].model] = measurements[index].latencyMs;
    }
    for (const std::size_t setup : group) {
        for (const std::size_t index : dataset.series[setup].measurements) {
            if (const auto found = baselineMs.find(measurements[index].model); found != baselineMs.end()) {
                dataset.derived[index].*speedup = found->second / measurements[index].latencyMs;
            }
        }
    }
}

constexpr int noBaseline = 3;

/// The lowest serves as the baseline: FP32, then FP32 arithmetic on other weights, then an unspecified "float".
int baselineRank(std::string_view precision)
{
    if (precision.starts_with("fp32")) {
        return precision == "fp32" ? 0 : 1;
    }
    return precision == "float" ? 2 : noBaseline;
}

void comparePrecisions(Dataset& dataset)
{
    const std::vector<Setup>& setups = dataset.set.setups;
    const auto withoutPrecision = [](Setup setup) {
        const bool isStated = setup.precision != notStated;
        setup.precision.clear();
        return isStated ? std::optional(std::move(setup)) : std::nullopt;
    };
    const auto rank = [&](std::size_t setup) { return baselineRank(setups[setup].precision); };
    for (auto& entry : groupSetups(setups, withoutPrecision)) {
        std::vector<std::size_t>& group = entry.second;
        const std::size_t baseline = std::ranges::min(group, {}, rank);
        std::erase(group, baseline);
        if (rank(baseline) != noBaseline && !group.empty()) {
            compareWith(dataset, baseline, group, &DerivedValues::speedup);
        }
    }
}

void compareThreads(Dataset& dataset)
{
    const std::vector<Setup>& setups = dataset.set.setups;
    const auto common = [](const Setup& setup) {
        return setup.threads > 0 ? std::optional(withoutThreads(setup)) : std::nullopt;
    };
    const auto threads = [&](std::size_t setup) { return setups[setup].threads; };
    for (const auto& entry : groupSetups(setups, common)) {
        const std::vector<std::size_t>& group = entry.second;
        if (group.size() > 1) {
            compareWith(dataset, std::ranges::min(group, {}, threads), group, &DerivedValues::threadSpeedup);
        }
    }
}

LatencyFit readFit(const TextTable& table, std::size_t row)
{
    const auto number = [&](std::string_view name) { return table.number(row, table.column(name)); };
    LatencyFit fit{.models = table.integer(row, table.column("fitted_models")),
                   .families = table.integer(row, table.column("fitted_families")),
                   .modelOut = {number("model_out_error"), number("model_out_p90")},
                   .familyOut = {number("family_out_error"), number("family_out_p90")}};
    for (std::size_t index = 0; index < costColumns.size(); ++index) {
        fit.costsNs[index] = number(costColumns[index].name);
    }
    const std::vector<std::string_view> unmeasured = split(table.cell(row, table.column("unmeasured")), ' ');
    for (const Model& model : suiteModels()) {
        if (!contains(unmeasured, model.name)) {
            fit.range.include(*model.counts);
        }
    }
    return fit;
}

} // namespace

Dataset analyse(MeasurementSet set, RunContext& context)
{
    Dataset dataset{.set = std::move(set)};
    dataset.series.resize(dataset.set.setups.size());
    dataset.derived.resize(dataset.set.measurements.size());
    for (std::size_t index = 0; index < dataset.set.measurements.size(); ++index) {
        dataset.series[dataset.set.measurements[index].setup].measurements.push_back(index);
    }
    context.parallelFor(dataset.series.size(), [&](std::size_t setup) {
        context.throwIfCancelled();
        fitSeries(dataset, dataset.series[setup]);
    });
    comparePrecisions(dataset);
    context.throwIfCancelled();
    compareThreads(dataset);
    return dataset;
}

Dataset fittedPresets()
{
    const TextTable table = readTable("fits.csv", resource("presets/edge/fits.csv"));
    Dataset dataset{.set = {.models = suiteModels()}};
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const auto text = [&](std::string_view name) { return std::string(table.cell(row, table.column(name))); };
        dataset.set.setups.push_back({text("device"), text("processor"), text("engine"), text("precision"),
                                      parseInteger(text("threads")).value_or(0)});
        dataset.series.push_back({.fit = readFit(table, row)});
    }
    return dataset;
}

Setup withoutThreads(Setup setup)
{
    const std::string count = " " + std::to_string(setup.threads);
    const std::size_t at = setup.processor.rfind(' ');
    const std::size_t end = at + count.size();
    if (at != std::string::npos && end < setup.processor.size() && setup.processor.substr(at).starts_with(count) &&
        setup.processor.find_first_of("0123456789", end) == std::string::npos) {
        setup.processor.erase(at + 1, count.size() - 1);
    }
    setup.threads = 0;
    return setup;
}

bool isFullPrecision(const Setup& setup)
{
    return setup.precision == "fp32";
}

} // namespace accelscope::edge
