#include "simulators/edge/report/predicted_tables.h"

#include "simulators/edge/report/table_builder.h"

#include <algorithm>

namespace accelscope::edge {
namespace {

/// For each model, whether it is the workload: of the same name and size.
std::vector<bool> findWorkload(const std::vector<Model>& models, const Model& workload)
{
    const std::optional<Model> known = findKnownModel(workload.name);
    const std::string key = modelKey(known ? known->name : workload.name);
    std::vector<bool> isWorkload;
    isWorkload.reserve(models.size());
    for (const Model& model : models) {
        isWorkload.push_back(model.counts && isSameSize(*model.counts, *workload.counts) &&
                             modelKey(model.name) == key);
    }
    return isWorkload;
}

/// The columns that say how far to trust a fit.
void appendTrust(std::vector<Value>& row, const LatencyFit& fit)
{
    row.insert(row.end(), {cell(fit.familyOut.median), cell(fit.familyOut.p90), cell(fit.modelOut.median),
                           cell(fit.modelOut.p90), fit.models, fit.families, featureCount(fit.models, fit.families)});
}

void addModel(Table& table, const Model& model, const std::string& name, bool isWorkload)
{
    std::vector<Value> row{name, model.family, model.kind, isWorkload, cell(model.publishedTop1), model.counts->macs()};
    for (const CountColumn& column : countColumns) {
        row.emplace_back((*model.counts).*column.member);
    }
    table.addRow(std::move(row));
}

} // namespace

std::vector<Prediction> predict(const Evidence& evidence, const Slice& slice, const Model& workload)
{
    const std::vector<bool> isWorkload = findWorkload(evidence.set.models, workload);
    std::vector<Prediction> predictions;
    for (const std::size_t setup : slice.setups) {
        const Series& series = evidence.series[setup];
        const double latencyMs = series.fit ? series.fit->predictMs(*workload.counts) : 0;
        if (!(latencyMs > 0)) {
            continue;
        }
        Prediction prediction{
            .setup = setup, .latencyMs = latencyMs, .excess = series.fit->range.excess(*workload.counts)};
        for (const std::size_t index : series.measurements) {
            if (isWorkload[evidence.set.measurements[index].model]) {
                prediction.measuredMs = evidence.set.measurements[index].latencyMs;
            }
        }
        predictions.push_back(std::move(prediction));
    }
    return predictions;
}

Table predictionsTable(const Evidence& evidence, const std::vector<Prediction>& predictions)
{
    std::vector<Setup> variants;
    std::vector<double> latenciesMs;
    for (const Prediction& prediction : predictions) {
        variants.push_back(evidence.set.setups[prediction.setup]);
        variants.back().engine.clear();
        latenciesMs.push_back(prediction.latencyMs);
    }
    const std::vector<std::string> labels = labelSetups(variants);
    std::ranges::sort(latenciesMs);

    Table table = emptyTable("predictions");
    for (const Prediction& prediction : predictions) {
        std::vector<Value> row = rowOf(evidence.set.setups[prediction.setup], {prediction.latencyMs});
        appendTrust(row, *evidence.series[prediction.setup].fit);
        row.insert(row.end(),
                   {prediction.excess.empty() ? Value() : Value(prediction.excess), cell(prediction.measuredMs),
                    std::ranges::lower_bound(latenciesMs, prediction.latencyMs) - latenciesMs.begin() + 1,
                    labels[table.rowCount()]});
        table.addRow(std::move(row));
    }
    return table;
}

Table seriesTable(const Evidence& evidence, const Slice& slice)
{
    Table table = emptyTable("series");
    for (const std::size_t setup : slice.setups) {
        if (const std::optional<LatencyFit>& fit = evidence.series[setup].fit) {
            std::vector<Value> row = rowOf(evidence.set.setups[setup], {slice.labels[setup]});
            appendTrust(row, *fit);
            row.insert(row.end(), fit->costsNs.begin(), fit->costsNs.end());
            table.addRow(std::move(row));
        }
    }
    return table;
}

Table estimatesTable(const Evidence& evidence, const Slice& slice)
{
    Table table = emptyTable("estimates");
    for (const std::size_t setup : slice.setups) {
        const Series& series = evidence.series[setup];
        if (!series.fit || !series.measurements.empty()) {
            continue;
        }
        for (std::size_t index = 0; index < evidence.set.models.size(); ++index) {
            const Model& model = evidence.set.models[index];
            if (slice.hasModel[index]) {
                table.addRow(
                    rowOf(evidence.set.setups[setup], {model.name, slice.labels[setup], model.family, model.kind,
                                                       series.fit->predictMs(*model.counts),
                                                       cell(series.fit->modelOut.median), cell(model.publishedTop1)}));
            }
        }
    }
    return table;
}

Table modelsTable(const Evidence& evidence, const Slice& slice, const Model& workload)
{
    const std::vector<Model>& models = evidence.set.models;
    std::vector<bool> isShown = slice.hasModel;
    if (!evidence.set.measurements.empty()) {
        isShown.assign(models.size(), false);
        for (const std::size_t index : slice.measurements) {
            isShown[evidence.set.measurements[index].model] = true;
        }
    }
    const std::vector<bool> isWorkload = findWorkload(models, workload);
    bool hasWorkload = false;
    Table table = emptyTable("models");
    for (std::size_t index = 0; index < models.size(); ++index) {
        if (isShown[index] && models[index].counts) {
            addModel(table, models[index], models[index].name, isWorkload[index]);
            hasWorkload = hasWorkload || isWorkload[index];
        }
    }
    if (!hasWorkload) {
        addModel(table, workload, workload.name + " (workload)", true);
    }
    return table;
}

} // namespace accelscope::edge
