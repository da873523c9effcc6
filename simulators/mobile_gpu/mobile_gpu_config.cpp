#include "simulators/mobile_gpu/mobile_gpu_config.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/workload/workload_parameters.h"
#include "simulators/mobile_gpu/presets.h"
#include "simulators/mobile_gpu/profile/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::mobile_gpu {
namespace {

KernelList profiledKernels(const RunSpec& spec)
{
    KernelList list = readProfile(*spec.file("profile"), {.column = spec.parameters["profile_column"].toString(),
                                                          .unit = spec.parameters["profile_unit"].toString(),
                                                          .gpu = spec.text("gpu")});
    list.inputBytes = std::llround(spec.number("input_kib") * bytesPerKib);
    list.outputBytes = std::llround(spec.number("output_kib") * bytesPerKib);
    return list;
}

KernelList predictedKernels(const RunSpec& spec, GpuFamily family, RunContext& context)
{
    return predictKernels(*loadWorkload(spec, context),
                          {spec.is("engine", "acl") ? Engine::Acl : Engine::TfLite, family},
                          fittedGpu(family).kernelTimes, gpuSpeed(spec));
}

FlushChoice flushChoiceOf(const RunSpec& spec)
{
    if (!spec.has("period")) {
        return spec.list("flush_after");
    }
    return spec.parameters["period"].isInteger() ? FlushChoice(spec.integer("period")) : spec.text("period");
}

std::int64_t copyNs(const RunSpec& spec, std::int64_t bytes)
{
    const double ns = static_cast<double>(bytes) / spec.number("copy_gbs");
    if (ns > maxTimeNs) {
        throw InputError::inParameter("copy_gbs", fmt::format("copying {} bytes would pass the limit of {} s",
                                                              readableNumber(static_cast<double>(bytes)),
                                                              readableNumber(maxTimeNs / nsPerSecond, 9)));
    }
    return std::llround(ns);
}

} // namespace

LaunchCosts givenCosts(const RunSpec& spec, const KernelList& list)
{
    const auto ns = [&](std::string_view name) -> std::int64_t { return std::llround(spec.number(name) * nsPerUs); };
    return {.enqueueNs = ns("enqueue_us"),
            .flushNs = ns("flush_us"),
            .flushPerKernelNs = ns("flush_per_kernel_us"),
            .submitNs = ns("submit_us"),
            .batchNs = ns("batch_us"),
            .waitNs = ns("wait_us"),
            .fixedNs = ns("fixed_us"),
            .inputCopyNs = copyNs(spec, list.inputBytes),
            .outputCopyNs = copyNs(spec, list.outputBytes),
            .kernelFactor = spec.number("kernel_factor")};
}

GpuSpeed gpuSpeed(const RunSpec& spec)
{
    return {spec.number("compute_speed"), spec.number("memory_speed"), spec.number("bandwidth_gbs")};
}

Config configOf(const RunSpec& spec, RunContext& context)
{
    const GpuFamily family = familyNamed(spec.text("gpu_family"));
    Config config{.rules = flushRules(family),
                  .engine = spec.text("engine"),
                  .flushing = flushChoiceOf(spec),
                  .maxSpans = static_cast<std::size_t>(spec.integer("max_spans"))};
    if (spec.has("window")) {
        std::ranges::find(config.rules, spec.text("period"), &FlushRule::name)->period = spec.integer("window");
    }

    const bool isProfiled = spec.has("profile");
    const std::string kernelsKey =
        isProfiled
            ? spec.key({"profile", "profile_column", "profile_unit", "gpu", "input_kib", "output_kib"})
            : workloadKey(spec) + spec.key({"engine", "gpu_family", "compute_speed", "memory_speed", "bandwidth_gbs"});
    config.list = context.shared<KernelList>(
        kernelsKey, [&] { return isProfiled ? profiledKernels(spec) : predictedKernels(spec, family, context); });
    config.costs = givenCosts(spec, *config.list);

    if (const InputFile* file = spec.file("calibration")) {
        const std::string costsKey =
            spec.key({"calibration", "enqueue_us", "flush_us", "flush_per_kernel_us", "submit_us", "batch_us",
                      "wait_us", "fixed_us", "copy_gbs", "kernel_factor"});
        config.calibration = context.shared<Calibration>(kernelsKey + costsKey, [&] {
            return calibrate(readSweep(*file, config.list->kernels), config.costs, [&] { context.throwIfCancelled(); });
        });
        config.costs = config.calibration->costs;
        config.scenarios = config.calibration->scenarios;
    } else {
        config.scenarios = scaledScenarios(config.costs, spec.number("cost_uncertainty"));
    }
    return config;
}

} // namespace accelscope::mobile_gpu
