#include "core/model/declarations.h"
#include "core/workload/workload_parameters.h"
#include "simulators/mobile_gpu/mobile_gpu_descriptor.h"
#include "simulators/mobile_gpu/setup/presets.h"

#include <algorithm>

namespace accelscope::mobile_gpu {
namespace {

constexpr const char* workloadGroup = "Workload";
constexpr const char* flushingGroup = "Flushing";
constexpr const char* costsGroup = "Launch costs";
constexpr const char* gpuGroup = "GPU";

Condition whenProfiled(bool isProfiled)
{
    return {"profile", {Condition::anyFile}, !isProfiled};
}

std::vector<Parameter> platformParameters()
{
    return {{.name = "gpu",
             .label = "GPU",
             .help = "It sets the driver's costs, and the model that predicts kernel times.",
             .kind = ParameterKind::Choice,
             .fallback = "malig76",
             .choices = gpuChoices()},
            {.name = "engine",
             .label = "Engine",
             .help = "It sets the host's costs, the default flush rule, and how layers become kernels.",
             .kind = ParameterKind::Choice,
             .fallback = "tflite",
             .choices = {{"tflite", "TensorFlow Lite", "Its OpenCL delegate. Fitted on Adreno 640 and Mali G76."},
                         {"acl", "ARM Compute Library", "Its OpenCL graph runtime. All its costs are estimates."}}}};
}

Parameter copiedSize(std::string name, std::string label, double kib, std::string reason)
{
    return {.name = std::move(name),
            .label = std::move(label),
            .help = "Copied between host and GPU in each inference. A profile does not tell it.",
            .kind = ParameterKind::Number,
            .fallback = kib,
            .maximum = 1e7,
            .unit = "KiB",
            .appliesWhen = {whenProfiled(true)},
            .group = workloadGroup,
            .provenance = {Mark::Estimated, std::move(reason)}};
}

std::vector<Parameter> profileParameters()
{
    return {{.name = "profile",
             .label = "Kernel profile",
             .help = "Measured kernel times, in place of a workload: TensorFlow Lite's 'Per kernel timing' report, ARM "
                     "Compute Library's OpenCL timestamps, or a CSV of name and time_us.",
             .kind = ParameterKind::File,
             .extensions = {".txt", ".log", ".csv", ".tsv"}},
            {.name = "profile_column",
             .label = "Time column",
             .help = "The column of a CSV profile that holds the times, if its name does not show it.",
             .kind = ParameterKind::Text,
             .appliesWhen = {whenProfiled(true)},
             .group = workloadGroup},
            {.name = "profile_unit",
             .label = "Time unit",
             .help = "The unit of a CSV profile's times, if their column's name does not give it.",
             .kind = ParameterKind::Choice,
             .choices = {{"ns"}, {"us"}, {"ms"}, {"s"}},
             .appliesWhen = {whenProfiled(true)},
             .group = workloadGroup},
            copiedSize("input_kib", "Input size", 588, "A colour image of 224 x 224, in 32-bit values"),
            copiedSize("output_kib", "Output size", 4, "About 1,000 classes, in 32-bit values")};
}

std::vector<Choice> periodChoices()
{
    std::vector<Choice> choices{
        {"engine", "Engine's rule", "What the chosen engine does on this GPU."},
        {"end", "At the end", "One flush, after the last kernel."},
        {"best", "Best period", "The fixed period that the analytical model predicts to be fastest."},
        {"planned", "Planned", "The fastest of all lists of flush points, which need not be evenly spaced."}};
    std::ranges::move(flushRuleChoices(), std::back_inserter(choices));
    return choices;
}

std::vector<Parameter> flushingParameters()
{
    return {{.name = "flush_after",
             .label = "Flush after",
             .help = "Your own flush points, in place of a period: kernel numbers from 1, with spaces between. The "
                     "last kernel is always followed by a flush.",
             .kind = ParameterKind::List,
             .fallback = "none",
             .minimum = 1,
             .maximum = maxKernels,
             .choices = {{"none", "None", "Flush as the period says."}},
             .group = flushingGroup},
            {.name = "period",
             .label = "Flush period",
             .help = "Kernels between flushes, or a rule that decides it.",
             .fallback = "engine",
             .minimum = 1,
             .maximum = 1e9,
             .unit = "kernels",
             .choices = periodChoices(),
             .appliesWhen = {{"flush_after", {"none"}}}},
            {.name = "window",
             .label = "Blocking window",
             .help = "Replaces the count after which the host waits: MACE's 16 kernels, or ncnn's 32,768 work groups.",
             .minimum = 1,
             .maximum = 1e12,
             .appliesWhen = {{"period", {"mace", "ncnn"}}},
             .group = flushingGroup},
            {.name = "calibration",
             .label = "Calibration sweep",
             .help = "A CSV of period and latency_ms, measured on this network or by 'accelscope-measure flush'. The "
                     "launch costs are fitted to it, starting from those that are set.",
             .kind = ParameterKind::File,
             .extensions = {".csv", ".tsv"}},
            {.name = "cost_uncertainty",
             .label = "Cost uncertainty",
             .help = "To show how the best period moves, the costs of a kernel, a flush and a batch are divided and "
                     "multiplied by this. A calibration gives intervals of its own.",
             .kind = ParameterKind::Number,
             .fallback = 4,
             .minimum = 1,
             .maximum = 100,
             .appliesWhen = {{"calibration", {Condition::anyFile}, true}},
             .group = flushingGroup,
             .provenance = {Mark::Estimated, "Published launch latencies of phone GPUs lie within it of their median"}},
            {.name = "max_spans",
             .label = "Timeline spans",
             .help = "The timeline is cut after so many.",
             .fallback = 20'000,
             .minimum = 2,
             .maximum = 1e6,
             .group = flushingGroup}};
}

Parameter hostCosts(const std::string& engine, const std::string& engineLabel)
{
    return {.name = engine + "_costs",
            .label = "Host costs",
            .help = "The GPU whose host costs under " + engineLabel + " are used. The chosen GPU sets it.",
            .kind = ParameterKind::Choice,
            .choices = hostCostChoices(engine),
            .appliesWhen = {{"engine", {engine}}},
            .group = costsGroup};
}

/// Presets give every one its value.
Parameter cost(std::string name, std::string label, std::string help)
{
    return {.name = std::move(name),
            .label = std::move(label),
            .help = std::move(help),
            .kind = ParameterKind::Number,
            .maximum = 1e6,
            .unit = "us",
            .group = costsGroup};
}

std::vector<Parameter> costParameters()
{
    return {hostCosts("tflite", "TensorFlow Lite"),
            hostCosts("acl", "ARM Compute Library"),
            cost("enqueue_us", "Enqueue", "The host's time to queue one kernel."),
            cost("flush_us", "Flush", "The host's time for a flush, whatever it holds."),
            cost("flush_per_kernel_us", "Flush, per kernel", "What each kernel adds to the time of its flush."),
            cost("submit_us", "Submit latency", "From the end of a flush until the GPU can see the batch."),
            cost("batch_us", "Batch start", "The GPU's time to begin each batch."),
            cost("wait_us", "Wait", "From the GPU's last kernel until the waiting host goes on."),
            cost("fixed_us", "Fixed cost", "What each inference costs beyond all that is listed here."),
            {.name = "kernel_factor",
             .label = "Kernel factor",
             .help = "A kernel's time in a real inference, over its time in a profile.",
             .kind = ParameterKind::Number,
             .minimum = 0.01,
             .maximum = 100,
             .group = costsGroup}};
}

Parameter relativeSpeed(std::string name, std::string label, const std::string& what)
{
    return {.name = std::move(name),
            .label = std::move(label),
            .help = what + ", relative to the measured GPU of the family. It scales predicted kernel times.",
            .kind = ParameterKind::Number,
            .fallback = 1,
            .minimum = 0.01,
            .maximum = 1000,
            .appliesWhen = {whenProfiled(false)},
            .group = gpuGroup};
}

Choice familyChoice(const std::string& name, std::string label)
{
    return {name, std::move(label),
            "Kernel times are fitted to " + fittedGpu(familyNamed(name)).kernelTimesSource + "."};
}

std::vector<Parameter> gpuParameters()
{
    return {{.name = "gpu_family",
             .label = "Family",
             .help = "Engines choose their flush rule and their kernels by it.",
             .kind = ParameterKind::Choice,
             .choices = {familyChoice("adreno", "Adreno"), familyChoice("mali", "Mali")},
             .group = gpuGroup},
            relativeSpeed("compute_speed", "Compute speed", "The rate of arithmetic"),
            relativeSpeed("memory_speed", "Memory speed", "The rate of caches and memory"),
            {.name = "bandwidth_gbs",
             .label = "Memory bandwidth",
             .help = "No predicted kernel is faster than reading its weights at this rate.",
             .kind = ParameterKind::Number,
             .minimum = 0.01,
             .maximum = 1e6,
             .unit = "GB/s",
             .appliesWhen = {whenProfiled(false)},
             .group = gpuGroup},
            {.name = "copy_gbs",
             .label = "Copy rate",
             .help = "Of the input and the output, between host and GPU.",
             .kind = ParameterKind::Number,
             .fallback = 2,
             .minimum = 0.001,
             .maximum = 1e9,
             .unit = "GB/s",
             .group = gpuGroup,
             .provenance = {Mark::Estimated, "One core's copy, and a change of layout and precision"}}};
}

} // namespace

std::vector<Parameter> declareParameters()
{
    return concatenated(
        {platformParameters(), profileParameters(),
         workloadParameters({.fallback = "mobilenetv2", .bits = 16, .appliesWhen = {whenProfiled(false)}}),
         flushingParameters(), costParameters(), gpuParameters()});
}

} // namespace accelscope::mobile_gpu
