#include "simulators/ipu/ipu_simulator.h"

#include "core/base/resources.h"
#include "core/model/declarations.h"
#include "simulators/ipu/ipu_config.h"
#include "simulators/ipu/report/report.h"
#include "simulators/ipu/search/planner.h"

#include <fmt/core.h>

namespace accelscope::ipu {
namespace {

std::shared_ptr<const Calibration> calibrate(const Config& config, RunContext& context)
{
    const InputFile* file = config.calibration;
    const std::string key =
        fmt::format("{}\n{}\n{}\n{}", file != nullptr ? file->digest + file->name : "", config.series,
                    config.target.chip, workloadKey(config.target.network.parameters));
    return context.shared<Calibration>(key, [&] {
        const MeasuredRuns all = file != nullptr ? readMeasuredRuns(file->name, file->content) : mlperfRuns();
        return fitCosts(selectRuns(all, config.series, config.target), config.target, context);
    });
}

/// Returns the MLPerf results of the run's network and chip, to draw beside it.
std::vector<CalibrationRow> publishedRuns(const Target& target, const NetworkProfile& network, const Design& design)
{
    std::vector<CalibrationRow> rows;
    const Hardware preset = hardwareOf(presetOf(target.chip));
    for (const MeasuredRun& run : mlperfRuns().runs) {
        if (design.isTraining && !target.network.isFile && matches(run, target)) {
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
        const Config config = configOf(spec);
        const PlanRequest& request = config.request;
        if (const std::int64_t tokens = config.target.network.sequenceLength;
            tokens > 0 && request.design.packing > static_cast<double>(tokens)) {
            return Result::infeasible(fmt::format(
                "a pack of {} tokens cannot hold packing={} sequences. Lower packing, or raise sequence_length", tokens,
                request.design.packing));
        }
        const ProfileSource profileAt = [&](std::int64_t microBatch) {
            return loadProfile(config.target.network, request.design.isTraining, microBatch, config.hardware.array,
                               context);
        };
        const std::shared_ptr<const NetworkProfile> network = profileAt(request.design.microBatch);
        const auto calibration = config.costs ? nullptr : calibrate(config, context);
        if (const std::string fault = infeasibleReason(*network, request); !fault.empty()) {
            return Result::infeasible(fault);
        }

        const System system{*network, config.hardware, calibration ? calibration->costs : *config.costs};
        Result result{.warnings = concatenated({config.warnings, network->warnings})};
        if (request.design.packing > 1 && !network->hasSequences) {
            result.warnings.push_back(fmt::format("The workload has neither attention nor recurrence, yet packing={} "
                                                  "counts each of its samples so many times. "
                                                  "Set packing=1, unless they are packs of sequences",
                                                  request.design.packing));
        }
        if (const std::optional<PipelinePlan> plan = bestPlan(system, request, context)) {
            const StepTime step = reportStep(system, *plan, result);
            reportMemory(system, *plan, result);
            reportMachine(system, *plan, step, result);
            if (context.wantsDetails()) {
                result.details.timelines.push_back(stepTimeline(system, *plan, step, config.maxSpans));
                addMachineDetails(system, *plan, step, !context.wantsPictures(), result);
            }
        } else {
            const PipelinePlan leanest = leanestPlan(system, request);
            result.status = Status::Infeasible;
            result.reason = explainOutOfMemory(system, request, leanest, profileAt, context);
            reportMemory(system, leanest, result);
            reportIdleMachine(system, leanest, result);
        }

        if (calibration) {
            reportCalibration(*calibration, result);
        } else {
            reportMeasured(publishedRuns(config.target, *network, request.design), result);
        }
        return result;
    }

private:
    Descriptor m_descriptor{.id = "ipu",
                            .title = "IPU pipelines",
                            .question = "How should I spread this model over IPUs, and what will more of them buy?",
                            .modelVersion = 2,
                            .parameters = declareParameters(),
                            .metrics = declareMetrics(),
                            .tables = declareTables(),
                            .figures = std::string(resource("figures/ipu.yaml")),
                            .additive = {{"samples_per_s", CostKind::Time}, {"step_ms", CostKind::Time}}};
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<IpuSimulator>();
}

} // namespace accelscope::ipu
