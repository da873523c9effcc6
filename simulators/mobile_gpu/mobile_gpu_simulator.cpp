#include "simulators/mobile_gpu/mobile_gpu_simulator.h"

#include "core/base/resources.h"
#include "core/workload/workload_parameters.h"
#include "simulators/mobile_gpu/report/report.h"

namespace accelscope::mobile_gpu {
namespace {

class MobileGpuSimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const Config config = configOf(spec, context);
        const FlushComparison comparison = compareAlternatives(config, context);
        const std::optional<FlushSchedule> schedule = chosenSchedule(config.flushing, comparison);
        if (!schedule) {
            return Result::infeasible("This rule counts work groups, which the profile does not give. Use a workload, "
                                      "or a CSV profile with the column work_groups.");
        }

        Result result = report(config, comparison, *schedule);
        if (context.wantsDetails()) {
            Timeline timeline = traceInference(comparison.inference, *schedule, config.maxSpans);
            for (const Kernel& kernel : config.list->kernels) {
                timeline.itemNames.push_back(std::to_string(timeline.itemNames.size() + 1) + ": " + kernel.name);
            }
            result.details.timelines.push_back(std::move(timeline));
            if (context.wantsPictures()) {
                const std::shared_ptr<const Workload> workload =
                    spec.has("profile") ? nullptr : loadWorkload(spec, context);
                addMachineDetails(config, workload.get(), comparison.inference, *schedule, result);
            } else {
                addAbridgedDetails(result);
            }
            result.details.files = planFiles(comparison);
        }
        return result;
    }

private:
    Descriptor m_descriptor{.id = "mobile-gpu",
                            .title = "Mobile GPU flushing",
                            .question = "How often should the host flush its kernels to a phone's GPU?",
                            .modelVersion = 2,
                            .parameters = declareParameters(),
                            .metrics = declareMetrics(),
                            .tables = declareTables(),
                            .figures = std::string(resource("figures/mobile-gpu.yaml")),
                            .answerOfOneRun =
                                "{latency_ms}, against {best_latency_ms} at the best flush period, {best_period}"};
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<MobileGpuSimulator>();
}

} // namespace accelscope::mobile_gpu
