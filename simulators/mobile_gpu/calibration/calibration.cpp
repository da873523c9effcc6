#include "simulators/mobile_gpu/calibration/calibration.h"

#include "core/base/collections.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <cmath>

namespace accelscope::mobile_gpu {
namespace {

struct UnknownName {
    const char* name;
    const char* phrase;
    double scale; ///< from the fit's unit to the shown one
    /// An interval narrower than this, in the shown unit, is tight enough even around 0.
    double resolution;
};

constexpr std::array<UnknownName, unknownCount> names{{{"per_kernel_us", "the host's cost of a kernel", 1e-3, 2},
                                                       {"flush_us", "the cost of a flush", 1e-3, 5},
                                                       {"batch_us", "the GPU's cost of a batch", 1e-3, 5},
                                                       {"once_us", "the fixed costs", 1e-3, 200},
                                                       {"kernel_factor", "the kernel factor", 1, 0}}};

Unknowns unknownsOf(const LaunchCosts& costs, bool isOfNetwork)
{
    return {static_cast<double>(costs.perKernelNs()), static_cast<double>(costs.flushNs),
            static_cast<double>(costs.batchNs),
            static_cast<double>(isOfNetwork ? costs.onceNs() : costs.submitNs + costs.waitNs),
            isOfNetwork ? costs.kernelFactor : 1};
}

/// Makes the parts add up to `total` in their present proportions. The first takes what is left over.
void rescale(std::initializer_list<std::int64_t*> parts, std::int64_t total)
{
    const auto sum = sumOf<std::int64_t>(parts, [](const std::int64_t* part) { return *part; });
    std::int64_t left = total;
    for (std::int64_t* part : parts) {
        *part = sum > 0 ? static_cast<std::int64_t>(static_cast<__int128_t>(*part) * total / sum) : 0;
        left -= *part;
    }
    **parts.begin() += left;
}

LaunchCosts costsOf(const Unknowns& x, LaunchCosts costs, bool isOfNetwork)
{
    rescale({&costs.enqueueNs, &costs.flushPerKernelNs}, std::llround(x[PerKernel]));
    costs.flushNs = std::llround(x[Flush]);
    costs.batchNs = std::llround(x[Batch]);
    if (isOfNetwork) {
        const std::int64_t onceNs = std::llround(x[Once]);
        costs.fixedNs = std::max<std::int64_t>(costs.fixedNs + onceNs - costs.onceNs(), 0);
        rescale({&costs.fixedNs, &costs.inputCopyNs, &costs.outputCopyNs, &costs.submitNs, &costs.waitNs}, onceNs);
        costs.kernelFactor = x[Factor];
    }
    return costs;
}

/// A cost is pinned if it is known to about half of its value either way, and the kernel factor if to a tenth.
bool isPinned(const SweepFit& fit, std::size_t index)
{
    const double width = fit.highest[index][index] - fit.lowest[index][index];
    return width <= fit.best[index] * (index == Factor ? 0.2 : 1) ||
           width * names[index].scale <= names[index].resolution;
}

CostEstimate estimateOf(const SweepFit& fit, const Unknowns& given, std::size_t index)
{
    const double scale = names[index].scale;
    const char* verdict = isPinned(fit, index) ? "pinned" : "open";
    return {names[index].name,
            given[index] * scale,
            fit.best[index] * scale,
            fit.lowest[index][index] * scale,
            fit.highest[index][index] * scale,
            index == Factor && !fit.fitsFactor ? "kept" : verdict};
}

std::vector<std::string> warningsOf(const SweepFit& fit, bool isOfNetwork)
{
    std::vector<std::string> open;
    for (std::size_t index = 0; index < (isOfNetwork ? unknownCount : Once); ++index) {
        if (!isPinned(fit, index)) {
            const UnknownName& name = names[index];
            open.push_back(fmt::format(
                "{} may be {} to {}{}", name.phrase, readableNumber(fit.lowest[index][index] * name.scale, 3),
                readableNumber(fit.highest[index][index] * name.scale, 3), index == Factor ? "" : " us"));
        }
    }
    std::vector<std::string> warnings;
    if (!open.empty()) {
        warnings.push_back("The calibration cannot tell the costs apart: " + joined(open, "; ") +
                           ". Measure more periods, from 1 to the number of kernels, with more repeats; or sweep both "
                           "short and long kernels with 'accelscope-measure flush'.");
    }
    constexpr double poorFit = 0.05;
    if (fit.error > poorFit) {
        warnings.push_back(
            fmt::format("The model misses the calibration sweep by {:.1f}% (root mean square). The sweep "
                        "is noisy or of other kernels, or this driver submits work without a flush.",
                        100 * fit.error));
    }
    if (isOfNetwork && (fit.best[Factor] < 0.5 || fit.best[Factor] > 2) && fit.fitsFactor) {
        warnings.push_back(fmt::format("The calibration needs a kernel factor of {}. Check that the sweep was measured "
                                       "on this network and GPU.",
                                       readableNumber(fit.best[Factor], 3)));
    }
    return warnings;
}

} // namespace

Calibration calibrate(const Sweep& sweep, const LaunchCosts& given, const std::function<void()>& checkpoint)
{
    const Unknowns start = unknownsOf(given, sweep.isOfNetwork);
    const SweepFit fit = fitSweep(sweep, start, checkpoint);
    Calibration result{.costs = costsOf(fit.best, given, sweep.isOfNetwork),
                       .error = fit.error,
                       .warnings = warningsOf(fit, sweep.isOfNetwork)};
    for (const SweepSeries& series : sweep.series) {
        for (const auto& [period, latencyNs] : series.points) {
            result.residuals.push_back({series.name, period, latencyNs, fittedLatencyNs(series, period, fit.best)});
        }
    }
    for (std::size_t index = 0; index < unknownCount; ++index) {
        result.estimates.push_back(estimateOf(fit, start, index));
    }
    for (const auto& [index, name] : {std::pair{PerKernel, "enqueue"}, {Flush, "flush"}, {Batch, "batch"}}) {
        result.scenarios.push_back(
            {fmt::format("lowest {}", name), costsOf(fit.lowest[index], given, sweep.isOfNetwork)});
        result.scenarios.push_back(
            {fmt::format("highest {}", name), costsOf(fit.highest[index], given, sweep.isOfNetwork)});
    }
    return result;
}

} // namespace accelscope::mobile_gpu
