#include "simulators/edge/edge_descriptor.h"

#include "core/workload/workload_parameters.h"
#include "simulators/edge/analysis/latency_fit.h"
#include "simulators/edge/import/measurement_files.h"

#include <fmt/core.h>

namespace accelscope::edge {
namespace {

constexpr const char* logGroup = "What a log does not say";
constexpr const char* sliceGroup = "Slice";

template <typename T>
std::vector<T> concatenated(std::initializer_list<std::vector<T>> parts)
{
    std::vector<T> all;
    for (const std::vector<T>& part : parts) {
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

Condition hasFile()
{
    return {"measurements", {Condition::anyFile}};
}

std::vector<Parameter> fileParameters()
{
    return {{.name = "measurements",
             .label = "Measurements",
             .help = "A CSV with the columns model and latency_ms, an ETBench log, or a folder of them.",
             .kind = ParameterKind::File,
             .fallback = "etbench",
             .choices = {{"etbench", "ETBench fits",
                          "Fits to ETBench's early logs of a Jetson Orin and an Apple M1, in FP32. They are not the "
                          "paper's results."},
                         {"phones", "Five phones",
                          "A selection of the FP32 and INT8 latencies on one large core that Li, Paolieri and "
                          "Golubchik published (EdgeSys 2024)."}},
             .provenance = {Mark::Fitted, "to 340 latencies in ETBench's logs of 2023; the median error is 5% with a "
                                          "model left out, and 11% with its family left out"},
             .extensions = {".csv", ".log", ".tsv", ".txt"},
             .allowsFolder = true,
             .reduce = reduceMeasurementFile},
            {.name = "models",
             .label = "Measured models",
             .help = "An ONNX file, or a folder of them, each named as in the measurements. Fits can then learn from "
                     "models that are not built in.",
             .kind = ParameterKind::File,
             .appliesWhen = {hasFile()},
             .group = logGroup,
             .extensions = {".onnx"},
             .allowsFolder = true,
             .reduce = reduceMeasurementFile}};
}

std::vector<Parameter> networkParameters()
{
    std::vector<Parameter> parameters = workloadParameters({.bits = workloadBits});
    Parameter& workload = parameters.front();
    for (const Model& model : suiteModels()) {
        if (workload.findChoice(model.name) == nullptr) {
            workload.choices.push_back(
                {.name = model.name, .help = "One of ETBench's models, known by its operator counts."});
        }
    }
    for (Parameter& parameter : parameters) {
        if (parameter.name == "skip_bad_rows") {
            parameter.appliesWhen.clear(); // it serves the measurements too
        } else if (parameter.name.ends_with("_bits")) {
            parameter.help = "It has no effect here: each measured series has its own precision.";
        }
    }
    return parameters;
}

std::vector<Parameter> logParameters()
{
    const auto text = [](const char* name, const char* label, const char* help) {
        return Parameter{.name = name, .label = label, .help = help, .kind = ParameterKind::Text};
    };
    std::vector<Parameter> parameters{
        text("device", "Device", "The device of the measurements that name none."),
        text("processor", "Processor", "The processor of those that name none, such as CPU or GPU."),
        text("engine", "Engine", "The inference engine of those that name none."),
        text("precision", "Precision", "The number format of those that name none, such as fp32, fp16 or int8."),
        {.name = "threads",
         .label = "Threads",
         .help = "The thread count of those that give none.",
         .minimum = 1,
         .maximum = 65536},
        {.name = "idle_power_w",
         .label = "Idle power",
         .help = "Taken off a log's power samples. By default it comes from the log, if that has idle samples.",
         .kind = ParameterKind::Number,
         .maximum = 1e6,
         .unit = "W"}};
    for (Parameter& parameter : parameters) {
        parameter.appliesWhen = {hasFile()};
        parameter.group = logGroup;
    }
    return parameters;
}

std::vector<Parameter> sliceParameters()
{
    const auto only = [](std::string_view name, std::string_view plural, std::string_view example) {
        return Parameter{.name = fmt::format("only_{}", name),
                         .label = fmt::format("Only {}", name),
                         .help = fmt::format("Shows only the {} with these words, as in {}.", plural, example),
                         .kind = ParameterKind::Text,
                         .group = sliceGroup};
    };
    return {only("device", "devices", "orin or orin|m1"),
            only("processor", "processors", "gpu or 1large"),
            only("engine", "engines", "tflite|onnxruntime"),
            only("precision", "number formats", "fp16|int8"),
            {.name = "only_threads",
             .label = "Only threads",
             .help = "Shows only the series with this many threads.",
             .minimum = 1,
             .maximum = 65536,
             .group = sliceGroup},
            only("model", "models, families or kinds", "levit_128|emo|cnn"),
            {.name = "max_rows",
             .label = "Most rows listed",
             .help = "Caps the table of single measurements. Fits, scores and speed-ups always use them all.",
             .fallback = 20'000,
             .maximum = maxMeasurements,
             .group = sliceGroup}};
}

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

Descriptor describe()
{
    const SharedColumns shared;
    return {.id = "edge",
            .title = "Edge devices",
            .question = "Which model, engine and precision should I deploy?",
            .modelVersion = 1,
            .parameters = concatenated({fileParameters(), networkParameters(), logParameters(), sliceParameters()}),
            .metrics = metrics(),
            .tables = concatenated<TableDeclaration>(
                {{predictionsTable(shared)}, measuredTables(shared), fittedTables(shared)}),
            .figures = defaultFigures()};
}

} // namespace

const Descriptor& edgeDescriptor()
{
    static const Descriptor descriptor = describe();
    return descriptor;
}

} // namespace accelscope::edge
