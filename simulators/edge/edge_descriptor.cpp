#include "simulators/edge/edge_descriptor.h"

#include "core/model/declarations.h"
#include "simulators/edge/analysis/latency_fit.h"

#include <fmt/core.h>

namespace accelscope::edge {
namespace {

std::vector<Metric> metrics()
{
    return {{"best_latency_ms", "Best predicted latency", "ms",
             "The workload's lowest predicted latency on any series.", Better::Lower, true},
            {"best_error", "Its left-out error", "share", "That series' median error with a model's family left out.",
             Better::Lower, true},
            {"best_setup", "Best setup", "", "The series that gives the lowest prediction.", Better::Neither, true},
            {"model_out_error", "Error, model left out", "share",
             "The median error over all measurements shown, each predicted without itself.", Better::Lower},
            {"family_out_error", "Error, family left out", "share",
             "The same, without its whole family: the figure to go by for a new architecture.", Better::Lower},
            {"measurement_count", "Measurements", "", "Latencies shown. The built-in fits come without theirs.",
             Better::Neither, true},
            {"series_count", "Series", "", "Combinations of device, processor, engine, precision and threads shown."},
            {"macs", "MACs", "", "Multiply-accumulates in one pass of the workload."}};
}

struct SharedColumns {
    Metric engine{"engine", "Engine", "", "The inference engine."};
    Metric precision{"precision", "Precision", "", "The number format."};
    Metric model{"model", "Model", "", "The network."};
    Metric family{"family", "Family", "", "Its architecture; for a model outside ETBench, the start of its name."};
    Metric kind{"kind", "Kind", "", "hybrid, cnn, transformer or other."};
    Metric label{"setup", "Setup", "", "A short name for the series, without what all series shown have in common."};
    Metric predicted{"latency_ms", "Predicted latency", "ms", "Of one pass, from the series' fit.", Better::Lower};
    Metric publishedTop1{"top1", "Published top-1 accuracy", "share", "On ImageNet, in FP32.", Better::Higher};
    Metric modelOut{"model_out_error", "Error, model left out", "share",
                    "The series' median error on a model that the fit was not given.", Better::Lower};
    std::vector<Metric> setup{{"device", "Device", "", "The board or phone."},
                              {"processor", "Processor", "", "The CPU cores, GPU or NPU."},
                              engine,
                              precision,
                              {"threads", "Threads", "", "CPU threads; missing if not stated."}};
    std::vector<Metric> trust{
        {"family_out_error", "Error, family left out", "share",
         "The series' median error on a family that the fit was not given: go by it for a new architecture.",
         Better::Lower},
        {"family_out_p90", "90th percentile, family left out", "share", "One such error in ten is larger.",
         Better::Lower},
        modelOut,
        {"model_out_p90", "90th percentile, model left out", "share", "One such error in ten is larger.",
         Better::Lower},
        {"fitted_models", "Fitted models", "", "Measured models that the fit rests on."},
        {"fitted_families", "Fitted families", "", "Their families."},
        {"features", "Features", "", "Costs that the fit tells apart: fewer with few measurements."}};
};

std::vector<TableDeclaration> measuredTables(const SharedColumns& shared)
{
    const Metric speedup{"speedup", "Speed-up over FP32", "",
                         "FP32's latency over this one, on the same device, engine and threads.", Better::Higher};
    const Metric pairs{"pairs", "Pairs", "", "Pairs of measurements behind the median."};
    return {
        {"measurements", "Measurements", "One row for each model on each series. Missing values stay missing.",
         concatenated<Metric>(
             {shared.setup,
              {shared.model,
               shared.label,
               shared.family,
               shared.kind,
               {"latency_ms", "Measured latency", "ms", "Of one pass; from a log, the median.", Better::Lower},
               {"top1", "Top-1 accuracy", "share", "As measured; or in FP32, as ETBench published it.", Better::Higher},
               {"top1_origin", "Accuracy is", "", "measured or published."},
               {"power_w", "Power", "W", "Above idle, while the model runs.", Better::Lower},
               {"energy_mj", "Energy", "mJ", "Power times latency.", Better::Lower},
               {"score", "Score", "", "ETBench's baseline latency for the model over this one.", Better::Higher},
               speedup,
               {"on_front", "On the Pareto front", "",
                "No other row of this device is as good in accuracy, latency and energy, and better in one."},
               {"model_out_ms", "Predicted without the model", "ms", "By a fit to the rest of its series."},
               {"family_out_ms", "Predicted without its family", "ms", "By a fit to the other families."}}}),
         6},
        {"scores", "ETBench scores", "For each family with all three scored models, and the total of all 21.",
         concatenated<Metric>(
             {shared.setup,
              {{"family", "Family", "", "A family of hybrids, or total."},
               shared.label,
               {"score", "Score", "", "The geometric mean of the models' scores.", Better::Higher},
               {"power_w", "Power", "W", "The mean of the models' power, if each has one.", Better::Lower},
               {"score_per_watt", "Score per watt", "", "The score over the power.", Better::Higher}}}),
         6},
        {"speedups",
         "Speed-ups by format",
         "Medians over the models, devices and threads shown. Without FP32, the baseline is the series named float.",
         {shared.engine,
          shared.precision,
          shared.kind,
          speedup,
          {"speedup_min", "Lowest speed-up", "", "Of any pair."},
          {"speedup_max", "Highest speed-up", "", "Of any pair."},
          {"slower_share", "Slower than FP32", "share", "Pairs in which the format loses time.", Better::Lower},
          pairs},
         3},
        {"scaling", "Thread scaling", "Series that differ only in their threads.",
         concatenated<Metric>(
             {shared.setup,
              {shared.label,
               {"speedup", "Speed-up over the fewest threads", "", "The median over the models shown.", Better::Higher},
               pairs}}),
         5}};
}

TableDeclaration predictionsTable(const SharedColumns& shared)
{
    return {
        "predictions", "Predictions", "The workload's latency on each series, and how far to trust it.",
        concatenated<Metric>(
            {shared.setup,
             {shared.predicted},
             shared.trust,
             {{"extrapolation", "Extrapolation", "", "How the workload lies outside the fitted models, if it does."},
              {"measured_ms", "Measured latency", "ms", "If the series has the workload itself.", Better::Lower},
              {"rank", "Rank", "", "1 for the lowest prediction."},
              {"variant", "Runs on", "", "A short name for the series, without its engine."}}}),
        5};
}

std::vector<TableDeclaration> fittedTables(const SharedColumns& shared)
{
    std::vector<Metric> costs;
    costs.reserve(costColumns.size());
    for (const CostColumn& column : costColumns) {
        costs.push_back({std::string(column.name), fmt::format("Time per {}", column.label), "ns",
                         "Fitted. Counts rise together, so this is no measurement of the operator itself."});
    }
    std::vector<Metric> counts;
    counts.reserve(countColumns.size());
    for (const CountColumn& column : countColumns) {
        counts.push_back({std::string(column.name), std::string(column.label), "", std::string(column.help)});
    }
    return {{"series", "Fits", "Each series' fitted costs and left-out errors.",
             concatenated<Metric>({shared.setup, {shared.label}, shared.trust, costs}), 5},
            {"estimates", "Estimates", "What the built-in fits give for ETBench's models. None is a measurement.",
             concatenated<Metric>({shared.setup,
                                   {shared.model, shared.label, shared.family, shared.kind, shared.predicted,
                                    shared.modelOut, shared.publishedTop1}}),
             6},
            {"models", "Models", "Work by operator class, of the workload and of each model whose graph is known.",
             concatenated<Metric>({{shared.model,
                                    shared.family,
                                    shared.kind,
                                    {"is_workload", "Is the workload", "", "Whether the predictions are for it."},
                                    shared.publishedTop1,
                                    {"macs", "MACs", "", "Multiply-accumulates in one pass."}},
                                   counts}),
             1}};
}

constexpr const char* figures = R"(
- name: predictions
  title: Predicted latency of the workload, on up to 16 of the fastest setups
  kind: bar
  table: predictions
  filter: rank <= 16
  x: engine
  y: latency_ms
  series: [variant]
  values: true
  hollow: latency_ms > 0
  hollow_label: predicted
  overlays: [{mark: points, label: measured, table: predictions, filter: rank <= 16, y: measured_ms}]
- name: trust
  title: How far to trust those predictions
  kind: bar
  table: predictions
  filter: rank <= 16
  x: engine
  y: [family_out_error, model_out_error]
  series: [variant]
  values: true
- {name: latency, title: Measured latency, kind: heatmap, table: measurements, x: model, y: setup, z: latency_ms}
- name: latency-bars
  title: Measured latency of each model
  kind: bar
  table: measurements
  filter: series_count <= 4
  x: model
  y: latency_ms
  series: [setup]
  order: ascending
- name: pareto
  title: Accuracy against measured latency
  kind: scatter
  table: measurements
  x: latency_ms
  y: top1
  series: [kind]
  panels: device
  pareto: true
  log_x: true
- name: estimated-pareto
  title: Published accuracy against predicted latency
  kind: scatter
  table: estimates
  x: latency_ms
  y: top1
  series: [family]
  panels: processor
  pareto: true
  log_x: true
  hollow: latency_ms > 0
  hollow_label: predicted
- name: speedup
  title: Median speed-up over FP32
  tab: Formats
  kind: bar
  table: speedups
  x: engine
  y: speedup
  series: [kind]
  panels: precision
  values: true
  lines: [{y: 1, label: FP32}]
- name: speedup-map
  title: Speed-up over FP32 of each model
  tab: Formats
  kind: heatmap
  table: measurements
  filter: speedup > 0
  x: model
  y: setup
  z: speedup
- {name: threads, title: Thread scaling, tab: Threads, kind: line, table: scaling, x: threads, y: speedup, series: [setup]}
- name: energy-pareto
  title: Accuracy against energy
  tab: Energy
  kind: scatter
  table: measurements
  x: energy_mj
  y: top1
  series: [kind]
  panels: device
  pareto: true
  log_x: true
- name: front
  title: The Pareto front of accuracy, latency and energy
  tab: Energy
  kind: scatter
  table: measurements
  filter: on_front
  x: latency_ms
  y: energy_mj
  series: [precision]
  panels: device
  point_labels: model
  log_x: true
  log_y: true
- {name: scores, title: ETBench score, tab: Scores, kind: heatmap, table: scores,
   filter: series_count > 4, x: family, y: setup, z: score, values: true}
- name: score-bars
  title: ETBench score of each family
  tab: Scores
  kind: bar
  table: scores
  filter: series_count <= 4
  x: family
  y: [score, score_per_watt]
  series: [setup]
  values: true
- name: efficiency
  title: ETBench score per watt
  tab: Scores
  kind: heatmap
  table: scores
  filter: series_count > 4 and score_per_watt > 0
  x: family
  y: setup
  z: score_per_watt
  values: true
- name: macs
  title: MACs by operator class
  tab: Models
  kind: stacked
  table: models
  x: model
  y: [macs_conv, macs_pwconv, macs_dwconv, macs_linear, macs_matmul]
  y_label: MACs
  top: 40
- name: values
  title: Other work by operator class
  tab: Models
  kind: stacked
  table: models
  x: model
  y: [elems_elementwise, elems_transcendental, elems_norm, elems_reduce, elems_layout]
  y_label: Values
  top: 40
- name: left-out
  title: Each measurement against its prediction without its family
  tab: Fit
  kind: scatter
  table: measurements
  filter: family_out_ms > 0
  x: latency_ms
  y: family_out_ms
  series: [kind]
  log_x: true
  log_y: true
  hollow: family_out_ms > 0
  hollow_label: predicted
  overlays: [{mark: dashed, label: exact, table: measurements, filter: family_out_ms > 0, y: latency_ms}]
)";

} // namespace

Descriptor makeDescriptor()
{
    const SharedColumns shared;
    return {.id = "edge",
            .title = "Edge devices",
            .question = "Which model, engine and precision should I deploy?",
            .modelVersion = 1,
            .parameters = declareParameters(),
            .metrics = metrics(),
            .tables = concatenated<TableDeclaration>(
                {{predictionsTable(shared)}, measuredTables(shared), fittedTables(shared)}),
            .figures = figures};
}

Table emptyTable(std::string_view name)
{
    static const Descriptor descriptor = makeDescriptor();
    return declaredTable(descriptor, name);
}

} // namespace accelscope::edge
