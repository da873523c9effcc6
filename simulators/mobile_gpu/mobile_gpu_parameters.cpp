#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "core/workload/workload_parameters.h"
#include "simulators/mobile_gpu/mobile_gpu_config.h"
#include "simulators/mobile_gpu/presets.h"

#include <algorithm>

namespace accelscope::mobile_gpu {
namespace {

using namespace declare;

Condition whenProfiled(bool isProfiled)
{
    return {"profile", {Condition::anyFile}, !isProfiled};
}

std::vector<Parameter> platformParameters()
{
    return {choice("gpu", "GPU", "It sets the driver's costs, and the model that predicts kernel times.", gpuChoices())
                .byDefault("malig76")
                .about(Topic::Hardware),
            choice("engine", "Engine",
                   "It sets the host's costs, the default flush rule, and how layers become kernels.",
                   {{"tflite", "TensorFlow Lite", "Its OpenCL delegate. Fitted on Adreno 640 and Mali G76."},
                    {"acl", "ARM Compute Library",
                     "Its OpenCL graph runtime, with the flush rule of 2024. All its costs are estimates."}}),
            file("profile", "Kernel profile",
                 "Measured kernel times, in place of a workload: TensorFlow Lite's 'Per kernel timing' report, ARM "
                 "Compute Library's OpenCL timestamps, or a CSV of name and time_us.",
                 {".txt", ".log", ".csv", ".tsv"})
                .about(Topic::Workload)};
}

std::vector<Parameter> profileParameters()
{
    const auto copied = [](const char* name, const char* label) -> Builder {
        return number(name, label, "Copied between host and GPU in each inference. A profile does not tell it.")
            .range(0, 1e7)
            .unit("KiB");
    };
    return {
        text("profile_column", "Time column",
             "The column of a CSV profile that holds the times, if its name does not show it."),
        choice("profile_unit", "Time unit",
               "The unit of a CSV profile's times, if their column's name does not give it.",
               {{"ns"}, {"us"}, {"ms"}, {"s"}})
            .byDefault({}),
        copied("input_kib", "Input size").byDefault(588.0).estimated("A colour image of 224 x 224, in 32-bit values"),
        copied("output_kib", "Output size").byDefault(4.0).estimated("About 1,000 classes, in 32-bit values")};
}

std::vector<Choice> periodChoices()
{
    std::vector<Choice> choices{
        {"engine", "Engine's rule", "What the chosen engine does on this GPU."},
        {"end", "At the end", "One flush, after the last kernel."},
        {"best", "Best period", "The fixed period that the model's closed form finds fastest."},
        {"planned", "Planned", "The fastest of all lists of flush points, which need not be evenly spaced."}};
    std::ranges::move(flushRuleChoices(), std::back_inserter(choices));
    return choices;
}

std::vector<Parameter> flushingParameters()
{
    constexpr const char* flushing = "Flushing";
    return {list("flush_after", "Flush after",
                 "Your own flush points, in place of a period: kernel numbers from 1, with spaces between. The "
                 "last kernel is always followed by a flush.")
                .range(1, maxKernels)
                .orWords({{"none", "None", "Flush as the period says."}})
                .byDefault("none")
                .group(flushing),
            integer("period", "Flush period", "Kernels between flushes, or a rule that decides it.")
                .range(1, 1e9)
                .unit("kernels")
                .orWords(periodChoices())
                .byDefault("engine")
                .when({"flush_after", {"none"}}),
            integer("window", "Blocking window",
                    "Replaces the count after which the host waits: MACE's 16 kernels, or ncnn's 32,768 work groups.")
                .range(1, 1e12)
                .when({"period", {"mace", "ncnn"}})
                .group(flushing),
            file("calibration", "Calibration sweep",
                 "A CSV of period and latency_ms, measured on this network or by 'accelscope-measure flush'. The "
                 "launch costs are fitted to it, starting from those that are set.",
                 {".csv", ".tsv"})
                .group(flushing),
            number("cost_uncertainty", "Cost uncertainty",
                   "To show how the best period moves, the costs of a kernel, a flush and a batch are divided and "
                   "multiplied by this. A calibration gives intervals of its own.")
                .range(1, 100)
                .byDefault(4)
                .estimated("Published launch latencies of phone GPUs lie within it of their median")
                .when({"calibration", {Condition::anyFile}, true})
                .group(flushing),
            integer("max_spans", "Timeline spans", "The timeline is cut after so many.")
                .range(2, 1e6)
                .byDefault(20'000)
                .group(flushing)};
}

/// Presets give every one its value.
std::vector<Parameter> costParameters()
{
    constexpr const char* launchCosts = "Launch costs";
    const auto hostCosts = [](const std::string& engine, const std::string& label) -> Parameter {
        return choice(engine + "_costs", "Host costs",
                      "The GPU whose host costs under " + label + " are used. The chosen GPU sets it.",
                      hostCostChoices(engine))
            .byDefault({})
            .when({"engine", {engine}})
            .group(launchCosts);
    };
    const auto cost = [](const char* name, const char* label, const char* help) -> Builder {
        return number(name, label, help).range(0, 1e6).unit("us").group(launchCosts).about(Topic::Hardware);
    };
    return {hostCosts("tflite", "TensorFlow Lite"),
            hostCosts("acl", "ARM Compute Library"),
            cost("enqueue_us", "Enqueue cost", "The host's time to queue one kernel.").group({}),
            cost("flush_us", "Flush cost", "The host's time for a flush, whatever it holds.").group({}),
            cost("flush_per_kernel_us", "Flush, per kernel", "What each kernel adds to the time of its flush."),
            cost("submit_us", "Submit latency", "From the end of a flush until the GPU can see the batch."),
            cost("batch_us", "Batch start", "The GPU's time to begin each batch."),
            cost("wait_us", "Wait", "From the GPU's last kernel until the waiting host goes on."),
            cost("fixed_us", "Fixed cost", "What each inference costs beyond all that is listed here."),
            number("kernel_factor", "Kernel factor", "A kernel's time in a real inference, over its time in a profile.")
                .range(0.01, 100)
                .group(launchCosts)};
}

std::vector<Parameter> gpuParameters()
{
    const auto family = [](const char* name, const char* label) {
        return Choice{name, label,
                      "Kernel times are fitted to " + fittedGpu(familyNamed(name)).kernelTimesSource + "."};
    };
    const auto speed = [](const char* name, const char* label, const std::string& what) -> Parameter {
        return number(name, label,
                      what + ", relative to the measured GPU of the family. It scales predicted kernel times.")
            .range(0.01, 1000)
            .byDefault(1)
            .when(whenProfiled(false));
    };
    return {choice("gpu_family", "Family", "Engines choose their flush rule and their kernels by it.",
                   {family("adreno", "Adreno"), family("mali", "Mali")})
                .byDefault({}),
            speed("compute_speed", "Compute speed", "The rate of arithmetic"),
            speed("memory_speed", "Memory speed", "The rate of caches and memory"),
            number("bandwidth_gbs", "Memory bandwidth",
                   "No predicted kernel is faster than reading its weights at this rate.")
                .range(0.01, 1e6)
                .unit("GB/s")
                .when(whenProfiled(false)),
            number("copy_gbs", "Copy rate", "Of the input and the output, between host and GPU.")
                .range(0.001, 1e9)
                .unit("GB/s")
                .byDefault(2)
                .estimated("One core's copy, and a change of layout and precision")};
}

} // namespace

std::vector<Parameter> declareParameters()
{
    return concatenated(
        {platformParameters(), group("Workload", when(whenProfiled(true), profileParameters())),
         workloadParameters({.fallback = "mobilenetv2", .bits = 16, .appliesWhen = {whenProfiled(false)}}),
         flushingParameters(), costParameters(), group("GPU", gpuParameters())});
}

} // namespace accelscope::mobile_gpu
