#include "simulators/mobile_gpu/mobile_gpu_simulator.h"

#include "simulators/mobile_gpu/mobile_gpu_descriptor.h"
#include "simulators/mobile_gpu/report/report.h"

namespace accelscope::mobile_gpu {
namespace {

class MobileGpuSimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const Setup setup = loadSetup(spec, context);
        const Comparison comparison = compareAlternatives(spec, setup, context);
        const std::optional<FlushSchedule> schedule = chosenSchedule(spec, comparison);
        if (!schedule) {
            return Result::infeasible("This rule counts work groups, which the profile does not give. Use a workload, "
                                      "or a CSV profile with the column work_groups.");
        }

        Result result = report(setup, comparison, *schedule);
        if (context.wantsDetails()) {
            Timeline timeline =
                traceInference(comparison.inference, *schedule, static_cast<std::size_t>(spec.integer("max_spans")));
            for (const Kernel& kernel : setup.list->kernels) {
                timeline.itemNames.push_back(std::to_string(timeline.itemNames.size() + 1) + ": " + kernel.name);
            }
            result.details.timelines.push_back(std::move(timeline));
            result.details.files = planFiles(comparison);
        }
        return result;
    }

private:
    Descriptor m_descriptor = makeDescriptor();
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<MobileGpuSimulator>();
}

} // namespace accelscope::mobile_gpu
