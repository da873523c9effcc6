#include "simulators/ipu/ipu_simulator.h"

#include "core/base/checked.h"
#include "simulators/ipu/ipu_descriptor.h"
#include "simulators/ipu/model/network_source.h"
#include "simulators/ipu/report/report.h"
#include "simulators/ipu/report/step_timeline.h"
#include "simulators/ipu/search/remedies.h"

#include <fmt/core.h>

namespace accelscope::ipu {
namespace {

constexpr std::int64_t ipusPerHost = 16;

Schedule scheduleOf(const RunSpec& spec)
{
    if (spec.is("schedule", "sharded")) {
        return Schedule::Sharded;
    }
    return spec.is("schedule", "interleaved") ? Schedule::Interleaved : Schedule::Grouped;
}

void readTraining(const RunSpec& spec, Request& request)
{
    Design& design = request.design;
    request.choosesRecomputation = spec.is("recompute", "auto");
    design.recomputes = !request.choosesRecomputation && spec.boolean("recompute");
    design.optimizerBytes = spec.is("optimizer", "adam") ? 8 : (spec.is("optimizer", "momentum") ? 4 : 0);
    request.choosesPlacement = !spec.has("optimizer_state") || spec.is("optimizer_state", "auto");
    if (spec.is("optimizer_state", "replicated")) {
        design.placement = Placement::Replicated;
    } else if (spec.is("optimizer_state", "streamed")) {
        design.placement = Placement::Streamed;
    }
}

Request requestOf(const RunSpec& spec)
{
    const auto integerOr = [&](std::string_view name, std::int64_t fallback) {
        return spec.parameters[name].isInteger() ? spec.integer(name) : fallback;
    };
    Request request{.globalBatch = integerOr("global_batch", 0)};
    if (!spec.is("split", "auto")) {
        request.stageLayers = spec.list("split");
    }
    request.choosesStages = spec.is("stages", "auto") && request.stageLayers.empty();
    const std::int64_t ipus = spec.integer("ipus");
    request.design = {.isTraining = spec.is("mode", "training"),
                      .schedule = scheduleOf(spec),
                      .recomputes = false,
                      .ipus = ipus,
                      .stages = integerOr("stages", std::max<std::int64_t>(1, std::ssize(request.stageLayers))),
                      .microBatch = spec.integer("micro_batch"),
                      .accumulation = integerOr("accumulation", 1),
                      .packing = spec.number("packing"),
                      .hosts = integerOr("hosts", ceilDiv(ipus, ipusPerHost)),
                      .hostSamplesPerS =
                          spec.is("host_samples_per_s", "unlimited") ? 0 : spec.number("host_samples_per_s")};
    if (request.design.isTraining) {
        readTraining(spec, request);
    }
    return request;
}

std::shared_ptr<const Calibration> calibrate(const RunSpec& spec, RunContext& context)
{
    const InputFile* file = spec.file("calibration");
    const std::string source = file != nullptr ? file->digest + file->name : "";
    const std::string key = fmt::format("ipu calibration {}\n{}\n{}\n{}", source, spec.text("series"),
                                        spec.text("chip"), workloadKey(spec));
    return context.shared<Calibration>(key, [&] {
        const MeasuredRuns all = file != nullptr ? readMeasuredRuns(file->name, file->content) : mlperfRuns();
        return fitCosts(selectRuns(all, spec), spec, context);
    });
}

/// The MLPerf results of the run's network and chip, to draw beside it.
std::vector<Comparison> publishedRuns(const RunSpec& spec, const NetworkProfile& network, const Design& design)
{
    std::vector<Comparison> rows;
    const Hardware preset = hardwareOf(presetOf(spec.text("chip")));
    for (const MeasuredRun& run : mlperfRuns().runs) {
        if (design.isTraining && spec.file("workload") == nullptr && isLikeRun(run, spec)) {
            Design measured = run.design;
            measured.microBatch = design.microBatch; // that of the profile's MACs
            rows.push_back({run, shareOfPeak({network, preset, {}}, measured, run.samplesPerS)});
        }
    }
    return rows;
}

class IpuSimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const Request request = requestOf(spec);
        const Hardware hardware = hardwareOf(spec.parameters);
        const ProfileSource profileAt = [&](std::int64_t microBatch) {
            return loadProfile(spec, request.design.isTraining, microBatch, hardware.array, context);
        };
        const std::shared_ptr<const NetworkProfile> network = profileAt(request.design.microBatch);
        const auto calibration = spec.has("tile_efficiency") ? nullptr : calibrate(spec, context);
        if (const std::string fault = setUpFault(*network, request); !fault.empty()) {
            return Result::infeasible(fault);
        }

        const System system{*network, hardware, calibration ? calibration->costs : costsOf(spec.parameters)};
        Result result{.warnings = network->warnings};
        if (const std::optional<Plan> plan = bestPlan(system, request, context)) {
            const StepTime step = reportStep(system, *plan, result);
            reportMemory(system, *plan, result);
            if (context.wantsDetails()) {
                result.details.timelines.push_back(stepTimeline(system, *plan, step, spec.integer("max_spans")));
            }
        } else {
            const Plan leanest = leanestPlan(system, request);
            result.status = Status::Infeasible;
            result.reason = explainExcess(system, request, leanest, profileAt, context);
            reportMemory(system, leanest, result);
        }

        reportMeasured(calibration ? calibration->rows : publishedRuns(spec, *network, request.design), result);
        if (calibration) {
            result.metrics.set("fitted_efficiency", calibration->costs.efficiency);
            result.metrics.set("fitted_update_ms_per_mparam", calibration->costs.updateMsPerMparam);
            result.warnings.insert(result.warnings.end(), calibration->warnings.begin(), calibration->warnings.end());
        }
        return result;
    }

private:
    Descriptor m_descriptor = makeDescriptor();
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<IpuSimulator>();
}

} // namespace accelscope::ipu
