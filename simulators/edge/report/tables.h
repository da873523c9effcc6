#pragma once

#include "core/model/columns.h"
#include "core/model/declarations.h"
#include "simulators/edge/analysis/prediction.h"

namespace accelscope::edge {

/// The cells that name a series. All its rows share them, and so hold no copies of the texts.
struct SetupCells {
    SetupCells() = default;
    SetupCells(const Setup& setup, const std::string& shortName)
        : device(setup.device), processor(setup.processor), engine(setup.engine), precision(setup.precision),
          threads(setup.threads > 0 ? Value(setup.threads) : Value()), label(shortName)
    {
    }

    Value device;
    Value processor;
    Value engine;
    Value precision;
    Value threads;
    Value label;
};

/// What the tables are made from.
struct Findings {
    const Dataset& dataset;
    const Slice& slice;
    const Model& workload;
    std::vector<SetupCells> cells; ///< by setup; blank outside the slice
    std::vector<Prediction> predictions;
};

inline constexpr auto engineColumn = [] { return Metric{"engine", "Engine", "", "The inference engine."}; };
inline constexpr auto precisionColumn = [] { return Metric{"precision", "Precision", "", "The number format."}; };
inline constexpr auto modelColumn = [] { return Metric{"model", "Model", "", "The network."}; };
inline constexpr auto familyColumn = [] {
    return Metric{"family", "Family", "", "Its architecture; for a model outside ETBench, the start of its name."};
};
inline constexpr auto kindColumn = [] { return Metric{"kind", "Kind", "", "hybrid, cnn, transformer or other."}; };
inline constexpr auto labelColumn = [] {
    return Metric{"setup", "Setup", "", "A short name for the series, without what all series shown have in common."};
};

/// Puts the columns that name a series before the rest. `Row` has SetupCells named `setup`.
template <typename Row>
[[nodiscard]] Columns<Row> afterSetup(Columns<Row> rest)
{
    rest.insert(
        rest.begin(),
        {{{"device", "Device", "", "The board or phone."}, [](auto& row) { return row.setup.device; }},
         {{"processor", "Processor", "", "The CPU cores, GPU or NPU."}, [](auto& row) { return row.setup.processor; }},
         {engineColumn(), [](auto& row) { return row.setup.engine; }},
         {precisionColumn(), [](auto& row) { return row.setup.precision; }},
         {{"threads", "Threads", "", "CPU threads; missing if not stated."},
          [](auto& row) { return row.setup.threads; }}});
    return rest;
}

/// The same for a model on a series. `Row` has a `model` too.
template <typename Row>
[[nodiscard]] Columns<Row> afterSetupAndModel(Columns<Row> rest)
{
    rest.insert(rest.begin(), {{modelColumn(), [](auto& row) { return row.model.name; }},
                               {labelColumn(), [](auto& row) { return row.setup.label; }},
                               {familyColumn(), [](auto& row) { return row.model.family; }},
                               {kindColumn(), [](auto& row) { return row.model.kind; }}});
    return afterSetup(std::move(rest));
}

/// The tables `measurements`, `scores`, `speedups` and `scaling`. The first lists at most `maxRows`, but its Pareto
/// front is judged among all.
[[nodiscard]] std::vector<TableDeclaration> declareMeasuredTables();
void addMeasuredTables(const Findings& findings, std::size_t maxRows, std::vector<Table>& tables);

[[nodiscard]] TableDeclaration declarePredictionsTable();
[[nodiscard]] Table predictionsTable(const Findings& findings);

/// The tables `series`, `estimates` and `models`. Only fits that come without their measurements have estimates.
[[nodiscard]] std::vector<TableDeclaration> declareFittedTables();
void addFittedTables(const Findings& findings, std::vector<Table>& tables);

/// Divides a prediction among the workload's compute layers. Each other layer counts towards the one before it.
void addNetwork(const Workload& workload, const Setup& setup, const LatencyFit& fit, double predictedMs,
                Result& result);

} // namespace accelscope::edge
