#include "core/model/declarations.h"
#include "core/workload/workload_parameters.h"
#include "simulators/edge/edge_descriptor.h"
#include "simulators/edge/import/measurement_files.h"

#include <fmt/core.h>

namespace accelscope::edge {
namespace {

constexpr const char* logGroup = "What a log does not say";
constexpr const char* sliceGroup = "Slice";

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

} // namespace

std::vector<Parameter> declareParameters()
{
    return concatenated<Parameter>({fileParameters(), networkParameters(), logParameters(), sliceParameters()});
}

} // namespace accelscope::edge
