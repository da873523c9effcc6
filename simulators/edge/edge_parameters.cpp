#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "core/workload/workload_parameters.h"
#include "simulators/edge/edge_config.h"
#include "simulators/edge/import/measurement_files.h"

#include <fmt/core.h>

namespace accelscope::edge {
namespace {

constexpr const char* logGroup = "What a log does not say";

std::vector<Parameter> fileParameters()
{
    return {
        declare::file("measurements", "Measurements",
                      "A CSV with the columns model and latency_ms, an ETBench log, or a folder of them.",
                      {".csv", ".log", ".tsv", ".txt"})
            .orWords({{"etbench", "ETBench fits",
                       "Fits to ETBench's early logs of a Jetson Orin and an Apple M1, in FP32. They are not the "
                       "paper's results."},
                      {"phones", "Five phones",
                       "A selection of the FP32 and INT8 latencies on one large core that Li, Paolieri and "
                       "Golubchik published (EdgeSys 2024)."}})
            .byDefault("etbench")
            .about(Topic::Hardware)
            .fitted("to 340 latencies in ETBench's logs of 2023; the median error is 5% with a model left out, and "
                    "11% with its family left out")
            .orFolder()
            .reducedBy(reduceMeasurementFile),
        declare::file("models", "Measured models",
                      "An ONNX file, or a folder of them, each named as in the measurements. Fits can then learn from "
                      "models that are not built in.",
                      {".onnx"})
            .when({"measurements", {Condition::anyFile}})
            .group(logGroup)
            .orFolder()
            .reducedBy(reduceMeasurementFile)};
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
    return {
        declare::text("device", "Device", "The device of the measurements that name none."),
        declare::text("processor", "Processor", "The processor of those that name none, such as CPU or GPU."),
        declare::text("engine", "Engine", "The inference engine of those that name none."),
        declare::text("precision", "Precision",
                      "The number format of those that name none, such as fp32, fp16 or int8."),
        declare::integer("threads", "Threads", "The thread count of those that give none.").range(1, 65536),
        declare::number("idle_power_w", "Idle power",
                        "Taken off a log's power samples. By default it comes from the log, if that has idle samples.")
            .range(0, 1e6)
            .unit("W")};
}

std::vector<Parameter> sliceParameters()
{
    const auto only = [](const std::string& name, std::string_view plural, std::string_view example) {
        return declare::text("only_" + name, "Only " + name,
                             fmt::format("Shows only the {} with these words, as in {}.", plural, example));
    };
    return {only("device", "devices", "orin or orin|m1"),
            only("processor", "processors", "gpu or 1large"),
            only("engine", "engines", "tflite|onnxruntime"),
            only("precision", "number formats", "fp16|int8"),
            declare::integer("only_threads", "Only threads", "Shows only the series with this many threads.")
                .range(1, 65536),
            only("model", "models, families or kinds", "levit_128|emo|cnn"),
            declare::integer("max_rows", "Most rows listed",
                             "Caps the table of single measurements. Fits, scores and speed-ups always use them all.")
                .range(0, maxMeasurements)
                .byDefault(20'000)};
}

} // namespace

std::vector<Parameter> declareParameters()
{
    return concatenated<Parameter>(
        {fileParameters(), networkParameters(),
         declare::group(logGroup, declare::when({"measurements", {Condition::anyFile}}, logParameters())),
         declare::group("Slice", sliceParameters())});
}

} // namespace accelscope::edge
