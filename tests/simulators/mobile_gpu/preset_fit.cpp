#include "tests/simulators/mobile_gpu/preset_fit.h"

#include "core/base/least_squares.h"
#include "core/base/text.h"
#include "simulators/mobile_gpu/launch/simulation.h"
#include "simulators/mobile_gpu/mobile_gpu_config.h"
#include "simulators/mobile_gpu/mobile_gpu_simulator.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace accelscope::testing {
namespace {

using namespace mobile_gpu;
using Networks = std::vector<const MeasuredNetwork*>;

/// The presets keep four digits, and the errors are those of what they keep.
double rounded(double value)
{
    return parseNumber(fmt::format("{:.4g}", value)).value();
}

/// Weighs each square by one over the time. Relative error would neglect the long kernels that make up a network's
/// sum, and absolute error the short ones that decide whether the host keeps up.
KernelTimeModel fitKernelTimes(const Networks& networks, GpuFamily family)
{
    std::array<NormalEquations<termNames.size()>, kernelClassNames.size()> problems;
    KernelTimeModel model;
    for (const MeasuredNetwork* network : networks) {
        for (std::size_t index = 0; index < network->profile.kernels.size(); ++index) {
            const KernelWork work = workOf(network->workload.layers[index], family);
            const auto ns = static_cast<double>(network->profile.kernels[index].timeNs);
            problems[static_cast<std::size_t>(work.kernelClass)].addRow(work.terms(), ns, 1 / ns);
            model.costsNs[static_cast<std::size_t>(work.kernelClass)].emplace();
        }
    }
    for (std::size_t index = 0; index < problems.size(); ++index) {
        if (std::optional<Terms>& costs = model.costsNs[index]) {
            std::ranges::transform(solveNonNegative(problems[index]), costs->begin(), rounded);
        }
    }
    return model;
}

class LatencyFitter {
public:
    explicit LatencyFitter(RunSpec spec) : m_spec(std::move(spec)) {}

    [[nodiscard]] GpuFamily family() const { return familyNamed(m_spec.text("gpu_family")); }

    [[nodiscard]] double latencyNs(const KernelList& list, double kernelFactor, double fixedUs) const
    {
        LaunchCosts costs = givenCosts(m_spec, list);
        costs.kernelFactor = kernelFactor;
        costs.fixedNs = std::llround(fixedUs * 1e3);
        const FlushRule& rule = *std::ranges::find(flushRules(family()), "tflite", &FlushRule::name);
        return static_cast<double>(
            simulateInference(Inference(list.kernels, costs), scheduleOf(rule, list.kernels).value()).totalNs);
    }

    /// Latency is linear in the fixed cost, and nearly so in the factor: a few of Gauss and Newton's steps settle it.
    [[nodiscard]] FittedGpu fit(const Networks& networks) const
    {
        constexpr double nudge = 0.01;
        std::array<double, 2> x{1, 0};
        for (int step = 0; step < 4; ++step) {
            NormalEquations<2> problem;
            for (const MeasuredNetwork* network : networks) {
                const double here = latencyNs(network->profile, x[0], 0);
                const double slope = (latencyNs(network->profile, x[0] + nudge, 0) - here) / nudge;
                problem.addRow(std::array{slope, 1e3}, network->latencyNs - here + slope * x[0],
                               1 / (network->latencyNs * network->latencyNs));
            }
            x = solveNonNegative(problem);
        }
        return {.name = m_spec.text("gpu"),
                .kernelFactor = rounded(x[0]),
                .fixedUs = rounded(x[1]),
                .kernelTimes = fitKernelTimes(networks, family())};
    }

private:
    RunSpec m_spec;
};

Networks allBut(const std::vector<MeasuredNetwork>& networks, const std::string& family)
{
    Networks kept;
    for (const MeasuredNetwork& network : networks) {
        if (network.family != family) {
            kept.push_back(&network);
        }
    }
    return kept;
}

double kernelSumNs(const KernelList& list)
{
    return static_cast<double>(Inference(list.kernels, {}).profiledNs());
}

std::string sourceOf(const Refit& result, std::string_view what, const ErrorSummary& errors)
{
    return fmt::format(
        "{} of {} CNNs (Li, Paolieri and Golubchik, EdgeSys 2024); with each family left out, the median "
        "error of latency is {:.1f}%",
        what, result.networks, 100 * errors.median);
}

} // namespace

ErrorSummary summarize(std::vector<double> errors)
{
    std::ranges::transform(errors, errors.begin(), [](double error) { return std::abs(error); });
    std::ranges::sort(errors);
    const std::size_t count = errors.size();
    return {(errors[(count - 1) / 2] + errors[count / 2]) / 2, errors[(9 * count + 9) / 10 - 1], errors.back()};
}

Refit refit(const std::string& gpu, const Arguments& changes)
{
    Arguments arguments{"gpu=" + gpu, "engine=tflite"};
    arguments.insert(arguments.end(), changes.begin(), changes.end());
    const GpuSpeed speed = gpuSpeed(makeSpec(*makeSimulator(), arguments));
    arguments.emplace_back("profile=any.txt");
    const RunSpec spec = makeSpec(*makeSimulator(), arguments, {InputFile::fromBytes("any.txt", "")});
    const LatencyFitter fitter(spec);

    std::vector<MeasuredNetwork> networks = readMeasuredNetworks(gpu);
    std::set<std::string> families;
    for (MeasuredNetwork& network : networks) {
        network.profile.inputBytes = std::llround(spec.number("input_kib") * 1024);
        network.profile.outputBytes = std::llround(spec.number("output_kib") * 1024);
        families.insert(network.family);
    }

    std::vector<double> fromProfile;
    std::vector<double> fromShapes;
    std::vector<double> kernelSum;
    for (const std::string& family : families) {
        const FittedGpu fitted = fitter.fit(allBut(networks, family));
        for (const MeasuredNetwork& network : networks) {
            if (network.family != family) {
                continue;
            }
            const auto errorOf = [&](const KernelList& list) {
                return fitter.latencyNs(list, fitted.kernelFactor, fitted.fixedUs) / network.latencyNs - 1;
            };
            const KernelList predicted =
                predictKernels(network.workload, {Engine::TfLite, fitter.family()}, fitted.kernelTimes, speed);
            fromProfile.push_back(errorOf(network.profile));
            fromShapes.push_back(errorOf(predicted));
            kernelSum.push_back(kernelSumNs(predicted) / kernelSumNs(network.profile) - 1);
        }
    }

    Refit result{fitter.fit(allBut(networks, "")), networks.size(),       families.size(),
                 summarize(fromProfile),           summarize(fromShapes), summarize(kernelSum)};
    result.fitted.latencySource = sourceOf(result, "the latencies on " + gpu, result.fromProfile);
    result.fitted.kernelTimesSource = sourceOf(result, "the kernels on " + gpu, result.fromShapes);
    return result;
}

std::string fittedYaml(const std::vector<Refit>& refits)
{
    std::string yaml =
        "# Written by 'mobile_gpu_refit_benchmark --write', from measurements of TensorFlow Lite 2.10 in\n"
        "# 16-bit precision (qed-usc/mobile-ml-benchmark, MIT licence). Terms that are left out are 0.\n";
    for (const Refit& one : refits) {
        const FittedGpu& gpu = one.fitted;
        yaml += fmt::format("{}:\n  latency:\n    fitted: \"{}\"\n    kernel_factor: {}\n    fixed_us: {}\n"
                            "  kernel_times:\n    fitted: \"{}\"\n    costs_ns:\n",
                            gpu.name, gpu.latencySource, gpu.kernelFactor, gpu.fixedUs, gpu.kernelTimesSource);
        for (std::size_t index = 0; index < kernelClassNames.size(); ++index) {
            const Terms costs = gpu.kernelTimes.costsNs[index].value_or(Terms{});
            std::vector<std::string> terms;
            for (std::size_t term = 0; term < termNames.size(); ++term) {
                if (costs[term] > 0) {
                    terms.push_back(fmt::format("{}: {}", termNames[term], costs[term]));
                }
            }
            yaml +=
                terms.empty() ? "" : fmt::format("      {}: {{{}}}\n", kernelClassNames[index], joined(terms, ", "));
        }
    }
    return yaml;
}

} // namespace accelscope::testing
