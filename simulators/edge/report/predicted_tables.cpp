#include "simulators/edge/report/tables.h"

#include <algorithm>

namespace accelscope::edge {
namespace {

constexpr auto predictedColumn = [] {
    return Metric{"latency_ms", "Predicted latency", "ms", "Of one pass, from the series' fit.", Better::Lower};
};
constexpr auto publishedTop1Column = [] {
    return Metric{"top1", "Published top-1 accuracy", "share", "On ImageNet, in FP32.", Better::Higher};
};
constexpr auto modelOutColumn = [] {
    return Metric{"model_out_error", "Error, model left out", "share",
                  "The series' median error on a model that the fit was not given.", Better::Lower};
};

/// These columns say how far to trust the row's `fit`.
template <typename Row>
Columns<Row> trustColumns()
{
    return {{{"family_out_error", "Error, family left out", "share",
              "The series' median error on a family that the fit was not given: go by it for a new architecture.",
              Better::Lower},
             [](auto& row) { return row.fit.familyOut.median; }},
            {{"family_out_p90", "90th percentile, family left out", "share", "One such error in ten is larger.",
              Better::Lower},
             [](auto& row) { return row.fit.familyOut.p90; }},
            {modelOutColumn(), [](auto& row) { return row.fit.modelOut.median; }},
            {{"model_out_p90", "90th percentile, model left out", "share", "One such error in ten is larger.",
              Better::Lower},
             [](auto& row) { return row.fit.modelOut.p90; }},
            {{"fitted_models", "Fitted models", "", "Measured models that the fit rests on."},
             [](auto& row) { return row.fit.models; }},
            {{"fitted_families", "Fitted families", "", "Their families."}, [](auto& row) { return row.fit.families; }},
            {{"features", "Features", "", "Costs that the fit tells apart: fewer with few measurements."},
             [](auto& row) { return featureCount(row.fit.models, row.fit.families); }}};
}

Value extrapolationOf(const Prediction& prediction)
{
    if (prediction.isLowerBound()) {
        return "only a lower bound: the fit has no cost for " + std::string(prediction.uncosted->name);
    }
    return prediction.excess.empty() ? Value() : Value(prediction.excess);
}

struct PredictionRow : Prediction {
    const SetupCells& setup;
    const LatencyFit& fit;
    std::optional<std::int64_t> rank;
    const std::string& variant;
};

const TableOf<PredictionRow>& predictionRows()
{
    static const TableOf<PredictionRow> declared{
        "predictions", "Predictions", "The workload's latency on each series, and how far to trust it.",
        afterSetup(concatenated<Column<PredictionRow>>(
            {{{predictedColumn(), [](auto& row) { return row.latencyMs; }}},
             trustColumns<PredictionRow>(),
             {{{"extrapolation", "Extrapolation", "", "How the workload lies outside the fitted models, if it does."},
               [](auto& row) { return extrapolationOf(row); }},
              {{"measured_ms", "Measured latency", "ms", "If the series has the workload itself.", Better::Lower},
               [](auto& row) { return row.measuredMs; }},
              {{"rank", "Rank", "", "1 for the lowest prediction. A mere lower bound has none."},
               [](auto& row) { return row.rank; }},
              {{"variant", "Runs on", "", "A short name for the series, without its engine."},
               [](auto& row) { return row.variant; }}}})),
        5};
    return declared;
}

struct FitRow {
    const SetupCells& setup;
    const LatencyFit& fit;
};

template <std::size_t... Index>
Columns<FitRow> fittedCostColumns(std::index_sequence<Index...> /*all*/)
{
    return {{{std::string(costColumns[Index].name), "Time per " + std::string(costColumns[Index].label), "ns",
              "Fitted. Counts rise together, so this is no measurement of the operator itself."},
             [](const FitRow& row) { return row.fit.costsNs[Index]; }}...};
}

const TableOf<FitRow>& fitRows()
{
    static const TableOf<FitRow> declared{
        "series", "Fits", "Each series' fitted costs and left-out errors.",
        afterSetup(concatenated<Column<FitRow>>({{{labelColumn(), [](auto& row) { return row.setup.label; }}},
                                                 trustColumns<FitRow>(),
                                                 fittedCostColumns(std::make_index_sequence<costColumns.size()>())})),
        5};
    return declared;
}

struct EstimateRow : FitRow {
    const Model& model;
};

const TableOf<EstimateRow>& estimateRows()
{
    static const TableOf<EstimateRow> declared{
        "estimates", "Estimates", "What the built-in fits give for ETBench's models. None is a measurement.",
        afterSetupAndModel<EstimateRow>(
            {{predictedColumn(), [](auto& row) { return row.fit.predictMs(*row.model.counts); }},
             {modelOutColumn(), [](auto& row) { return row.fit.modelOut.median; }},
             {publishedTop1Column(), [](auto& row) { return row.model.publishedTop1; }}}),
        6};
    return declared;
}

struct ModelRow {
    const Model& model;
    std::string name;
    bool isWorkload;
};

template <std::size_t... Index>
Columns<ModelRow> modelColumns(std::index_sequence<Index...> /*all*/)
{
    return {
        {modelColumn(), [](auto& row) { return row.name; }},
        {familyColumn(), [](auto& row) { return row.model.family; }},
        {kindColumn(), [](auto& row) { return row.model.kind; }},
        {{"is_workload", "Is the workload", "", "Whether the predictions are for it."},
         [](auto& row) { return row.isWorkload; }},
        {publishedTop1Column(), [](auto& row) { return row.model.publishedTop1; }},
        {{"macs", "MACs", "", "Multiply-accumulates in one pass."}, [](auto& row) { return row.model.counts->macs(); }},
        {{std::string(countColumns[Index].name), std::string(countColumns[Index].label), "",
          std::string(countColumns[Index].help)},
         [](const ModelRow& row) { return (*row.model.counts).*countColumns[Index].member; }}...};
}

const TableOf<ModelRow>& modelRows()
{
    static const TableOf<ModelRow> declared{
        "models", "Models", "Work by operator class, of the workload and of each model whose graph is known.",
        modelColumns(std::make_index_sequence<countColumns.size()>())};
    return declared;
}

Table modelsTable(const MeasurementSet& set, const Slice& slice, const Model& workload)
{
    std::vector<bool> isShown = slice.hasModel;
    if (!set.measurements.empty()) {
        isShown.assign(set.models.size(), false);
        for (const std::size_t index : slice.measurements) {
            isShown[set.measurements[index].model] = true;
        }
    }
    const std::vector<bool> isWorkload = findWorkload(set.models, workload);
    std::vector<ModelRow> rows;
    for (std::size_t index = 0; index < set.models.size(); ++index) {
        if (const Model& model = set.models[index]; isShown[index] && model.counts) {
            rows.push_back({model, model.name, isWorkload[index]});
        }
    }
    if (std::ranges::none_of(rows, &ModelRow::isWorkload)) {
        rows.push_back({workload, workload.name + " (workload)", true});
    }
    return modelRows().of(rows);
}

} // namespace

TableDeclaration declarePredictionsTable()
{
    return predictionRows().declaration();
}

Table predictionsTable(const Findings& findings)
{
    std::vector<Setup> variants;
    std::vector<double> latenciesMs;
    for (const Prediction& prediction : findings.predictions) {
        variants.push_back(findings.dataset.set.setups[prediction.setup]);
        variants.back().engine.clear();
        if (!prediction.isLowerBound()) {
            latenciesMs.push_back(prediction.latencyMs);
        }
    }
    const std::vector<std::string> labels = labelSetups(variants);
    std::ranges::sort(latenciesMs);

    Table table = predictionRows().empty();
    for (const Prediction& one : findings.predictions) {
        const std::int64_t faster = std::ranges::lower_bound(latenciesMs, one.latencyMs) - latenciesMs.begin();
        predictionRows().addRow(table, {one, findings.cells[one.setup], *findings.dataset.series[one.setup].fit,
                                        one.isLowerBound() ? std::nullopt : std::optional(faster + 1),
                                        labels[table.rowCount()]});
    }
    return table;
}

std::vector<TableDeclaration> declareFittedTables()
{
    return {fitRows().declaration(), estimateRows().declaration(), modelRows().declaration()};
}

void addFittedTables(const Findings& findings, std::vector<Table>& tables)
{
    const MeasurementSet& set = findings.dataset.set;
    std::vector<FitRow> fits;
    std::vector<EstimateRow> estimates;
    for (const std::size_t setup : findings.slice.setups) {
        const Series& series = findings.dataset.series[setup];
        if (!series.fit) {
            continue;
        }
        fits.push_back({findings.cells[setup], *series.fit});
        for (std::size_t index = 0; series.measurements.empty() && index < set.models.size(); ++index) {
            if (findings.slice.hasModel[index]) {
                estimates.push_back({fits.back(), set.models[index]});
            }
        }
    }
    tables.push_back(fitRows().of(fits));
    tables.push_back(estimateRows().of(estimates));
    tables.push_back(modelsTable(set, findings.slice, findings.workload));
}

} // namespace accelscope::edge
