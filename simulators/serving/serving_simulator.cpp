#include "simulators/serving/serving_simulator.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/base/units.h"
#include "core/model/declarations.h"
#include "simulators/serving/devices/array.h"
#include "simulators/serving/policies/policies.h"
#include "simulators/serving/report/report.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::serving {
namespace {

class FixedSteps final : public StepCosts {
public:
    explicit FixedSteps(double ns) : m_ns(ns) {}

    [[nodiscard]] double stepNs(const StepWork& /*work*/) override { return m_ns; }
    void count(const StepWork& /*work*/, double /*steps*/) override {}

private:
    double m_ns;
};

Calibration calibrate(const std::vector<Measurement>& runs, GpuSheet sheet, RunContext& context)
{
    sheet.tuning = fitGpu(runs, sheet, context);
    return {sheet.tuning, mapped<Calibration::Row>(runs, [&](const Measurement& run) {
                return Calibration::Row{run.line, run.measured, predict(run, sheet, context)};
            })};
}

/// Only such a load can be cut short, or be too much.
bool isMeantToLast(const Arrivals& arrivals)
{
    return arrivals.process == ArrivalProcess::Poisson || arrivals.process == ArrivalProcess::Bursty;
}

bool isTooShortToSize(const Requests& requests, double meanLatencyMs)
{
    return static_cast<double>(requests.arrivalNs.back() - requests.arrivalNs.front()) < 10 * meanLatencyMs * nsPerMs;
}

class ServingSimulator final : public Simulator {
public:
    explicit ServingSimulator(std::vector<PolicyKind> policies) : m_policies(std::move(policies)) {}

    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        Deployment deployment =
            deploymentOf(spec, *findBy(m_policies, spec.text("policy"), &PolicyKind::name), context);
        if (deployment.cluster.servers == 0) {
            return Result::infeasible("every replica runs prompts, so none decodes. Give more replicas than "
                                      "prefill replicas");
        }
        const Load load = loadOf(spec, context);
        const Requests requests = requestsOf(load, context);
        std::unique_ptr<Device> device = spec.is("device", "array") ? makeArray(spec, deployment.placement, context)
                                                                    : makeGpu(gpuSheetOf(spec), deployment.placement);
        const bool needsDevice = !spec.has("step_ms");
        const double chipBytes = needsDevice || !spec.has("kv_blocks") ? device->memoryBytes() : 1e300;
        if (const std::optional<std::string> reason = fitIntoMemory(deployment, chipBytes, requests)) {
            return Result::infeasible(*reason);
        }
        std::vector<std::string> warnings = warningsOf(spec, deployment, load, requests);
        std::shared_ptr<const Calibration> calibration;
        if (spec.file("calibration") != nullptr) {
            const Measurements measurements = readMeasurements(spec, deployment, requests, context);
            if (spec.is("replicas", "fewest") && std::ranges::any_of(measurements.runs, &Measurement::isThisRun)) {
                throw InputError::inParameter("replicas", "a measurement without a load is of this very run, so give "
                                                          "the number of replicas that it had");
            }
            warnings.insert(warnings.end(), measurements.warnings.begin(), measurements.warnings.end());
            GpuSheet sheet = gpuSheetOf(spec);
            calibration = context.shared<Calibration>(fitKey(spec, measurements),
                                                      [&] { return calibrate(measurements.runs, sheet, context); });
            sheet.tuning = calibration->tuning;
            device = makeGpu(sheet, deployment.placement);
        }
        Result result = serveAndReport(spec, deployment, load.arrivals, requests, *device, context);
        result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
        if (calibration && result.status != Status::Infeasible) {
            addCalibration(*calibration, result);
        }
        return result;
    }

private:
    static Result serveAndReport(const RunSpec& spec, Deployment& deployment, const Arrivals& arrivals,
                                 const Requests& requests, Device& device, const RunContext& context)
    {
        const bool isFixed = spec.has("step_ms");
        FixedSteps fixed(isFixed ? spec.number("step_ms") * nsPerMs : 0);
        StepCosts& costs = isFixed ? static_cast<StepCosts&>(fixed) : device;
        const Targets targets{spec.number("ttft_target_ms"), spec.number("tpot_target_ms")};
        const bool isSized = spec.is("replicas", "fewest");
        if (isSized) {
            const auto stages = static_cast<std::size_t>(deployment.placement.stages);
            if (const std::optional<std::string> reason =
                    sizeForTargets(deployment.cluster, stages, deployment.cluster.servers / stages, requests, costs,
                                   targets, context)) {
                return Result::infeasible(*reason);
            }
        }
        Watching watching{.countsWork = true};
        std::optional<TimelineRecorder> timeline;
        if (context.wantsDetails() && spec.integer("timeline_requests") > 0) {
            timeline.emplace(deployment.cluster, requests, spec.integer("timeline_from"),
                             spec.integer("timeline_requests"));
            watching.observer = [&](const Stretch& stretch, const Scheduler& state) { timeline->add(stretch, state); };
        }
        const Outcome outcome = serve(deployment.cluster, requests, costs, context, watching);
        Findings findings{.deployment = deployment,
                          .requests = requests,
                          .playsTrace = arrivals.process == ArrivalProcess::Trace,
                          .outcome = outcome,
                          .targets = targets,
                          .usesDevice = !isFixed,
                          .isSized = isSized};
        if (spec.boolean("find_max_load")) {
            findings.highest = highestLoad(deployment.cluster, requests, costs, findings.targets, arrivals, context);
        }
        Result result = report(findings, device);
        if (isMeantToLast(arrivals) && !result.metrics["meets_targets"].boolean() && queueKeepsGrowing(outcome)) {
            result.warnings.emplace_back("overload: the queue grows throughout the run, so the time to the first token "
                                         "depends on the number of requests. Lower the load, or try replicas=fewest");
        }
        if (isSized && isMeantToLast(arrivals) &&
            isTooShortToSize(requests, result.metrics["latency_mean_ms"].number())) {
            result.warnings.emplace_back(
                "the requests arrive within less than ten mean latencies, so the servers may "
                "not have filled, and a lasting load may need more replicas. Give more requests");
        }
        if (context.wantsDetails()) {
            addMachineDetails(findings, device, timeline ? &*timeline : nullptr, result);
        }
        return result;
    }

    [[nodiscard]] std::vector<std::string> warningsOf(const RunSpec& spec, const Deployment& deployment,
                                                      const Load& load, const Requests& requests) const
    {
        const networks::LanguageModel& network = deployment.placement.model->network;
        std::vector<std::string> warnings =
            concatenated({network.warnings, load.trace ? load.trace->warnings : std::vector<std::string>()});
        if (deployment.placement.isMxfp4()) {
            std::erase_if(warnings, [](const std::string& text) { return text.find("(mxfp4)") != std::string::npos; });
        }
        const Choice& device = *m_descriptor.findParameter("device")->findChoice(spec.text("device"));
        const auto isFitted = [](const Setting& setting) { return setting.provenance.mark == Mark::Fitted; };
        if (device.name != "array" && std::ranges::none_of(device.settings, isFitted) && !spec.has("calibration") &&
            !spec.has("step_ms")) {
            warnings.push_back(fmt::format("{} was never fitted to measurements, so its times are estimates. Give "
                                           "measured runs as calibration",
                                           device.name));
        }
        if (const std::int64_t longest = std::ranges::max(requests.prompts);
            network.longestSequence > 0 && longest > network.longestSequence) {
            warnings.push_back(fmt::format("a prompt of {} tokens is served, though the model takes at most {}",
                                           longest, network.longestSequence));
        }
        if (const std::int64_t heads = network.blocks.front().heads; heads % deployment.placement.tensorChips != 0) {
            warnings.push_back(fmt::format("{} chips do not divide the {} heads, but are taken to share them evenly",
                                           deployment.placement.tensorChips, heads));
        }
        return warnings;
    }

    /// A sweep fits once, unless a measurement is of the run itself.
    [[nodiscard]] std::string fitKey(const RunSpec& spec, const Measurements& measurements) const
    {
        const std::vector<std::string> names = std::ranges::any_of(measurements.runs, &Measurement::isThisRun)
                                                   ? declaredNames(m_descriptor.parameters)
                                                   : concatenated<std::string>({declaredNames(gpuParameters()),
                                                                                {"workload", "device", "link_gb_per_s",
                                                                                 "calibration", "calibration_engine"}});
        return spec.key({names.begin(), names.end()});
    }

    std::vector<PolicyKind> m_policies;
    Descriptor m_descriptor =
        withResults({.id = "serving",
                     .title = "Language model serving",
                     .question = "How many requests can these chips serve a language model to, and how fast?",
                     .modelVersion = 1,
                     .parameters = declareParameters(m_policies),
                     .figures = std::string(resource("figures/serving.yaml"))});
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return makeSimulator(builtInPolicies());
}

std::unique_ptr<Simulator> makeSimulator(std::vector<PolicyKind> policies)
{
    return std::make_unique<ServingSimulator>(std::move(policies));
}

} // namespace accelscope::serving
