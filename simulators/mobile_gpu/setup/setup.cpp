#include "simulators/mobile_gpu/setup/setup.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workload/workload_parameters.h"
#include "simulators/mobile_gpu/profile/profile.h"
#include "simulators/mobile_gpu/setup/presets.h"

#include <fmt/core.h>

#include <cmath>

namespace accelscope::mobile_gpu {
namespace {

/// Names the values of these parameters, for the key of a shared value.
std::string keyOf(const RunSpec& spec, std::initializer_list<std::string_view> names)
{
    std::string key;
    for (const std::string_view name : names) {
        const InputFile* file = spec.file(name);
        key.append("\n").append(file != nullptr ? file->digest + file->name : spec.parameters[name].toString());
    }
    return key;
}

std::string kernelsKey(const RunSpec& spec)
{
    if (spec.has("profile")) {
        return "profile" + keyOf(spec, {"profile", "profile_column", "profile_unit", "gpu", "input_kib", "output_kib"});
    }
    return workloadKey(spec) + keyOf(spec, {"engine", "gpu_family", "compute_speed", "memory_speed", "bandwidth_gbs"});
}

KernelList profiledKernels(const RunSpec& spec)
{
    KernelList list = readProfile(*spec.file("profile"), {.column = spec.parameters["profile_column"].toString(),
                                                          .unit = spec.parameters["profile_unit"].toString(),
                                                          .gpu = spec.text("gpu")});
    list.inputBytes = std::llround(spec.number("input_kib") * 1024);
    list.outputBytes = std::llround(spec.number("output_kib") * 1024);
    return list;
}

KernelList predictedKernels(const RunSpec& spec, const Workload& workload, GpuFamily family)
{
    return predictKernels(workload, {spec.is("engine", "acl") ? Engine::Acl : Engine::TfLite, family},
                          fittedGpu(family).kernelTimes, gpuSpeed(spec));
}

std::int64_t copyNs(const RunSpec& spec, std::int64_t bytes)
{
    const double ns = static_cast<double>(bytes) / spec.number("copy_gbs");
    if (ns > maxTimeNs) {
        throw InputError::inParameter("copy_gbs", fmt::format("copying {} bytes would pass the limit of {} s",
                                                              readableNumber(static_cast<double>(bytes)),
                                                              readableNumber(maxTimeNs / 1e9, 9)));
    }
    return std::llround(ns);
}

} // namespace

LaunchCosts givenCosts(const RunSpec& spec, const KernelList& list)
{
    const auto ns = [&](std::string_view name) -> std::int64_t { return std::llround(spec.number(name) * 1e3); };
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

Setup loadSetup(const RunSpec& spec, RunContext& context)
{
    Setup setup{.family = familyNamed(spec.text("gpu_family"))};
    const std::string key = kernelsKey(spec);
    const std::shared_ptr<const Workload> workload = spec.has("profile") ? nullptr : loadWorkload(spec, context);
    setup.list = context.shared<KernelList>("mobile-gpu kernels\n" + key, [&] {
        return workload ? predictedKernels(spec, *workload, setup.family) : profiledKernels(spec);
    });
    setup.costs = givenCosts(spec, *setup.list);

    if (const InputFile* file = spec.file("calibration")) {
        const std::string costsKey =
            keyOf(spec, {"calibration", "enqueue_us", "flush_us", "flush_per_kernel_us", "submit_us", "batch_us",
                         "wait_us", "fixed_us", "copy_gbs", "kernel_factor"});
        setup.calibration = context.shared<Calibration>("mobile-gpu calibration\n" + key + costsKey, [&] {
            return calibrate(readSweep(*file, setup.list->kernels), setup.costs, [&] { context.throwIfCancelled(); });
        });
        setup.costs = setup.calibration->costs;
    }
    return setup;
}

} // namespace accelscope::mobile_gpu
