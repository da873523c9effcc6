#include "simulators/systolic/systolic_simulator.h"

#include "core/workload/workload_parameters.h"
#include "simulators/systolic/report/report.h"
#include "simulators/systolic/systolic_descriptor.h"

namespace accelscope::systolic {
namespace {

class SystolicSimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const Accelerator accelerator = acceleratorOf(spec);
        const std::shared_ptr<const Workload> workload = loadWorkload(spec, context);
        context.throwIfCancelled();
        const auto plan =
            context.shared<NetworkPlan>("systolic plan\n" + spec.text("convention") + workloadKey(spec),
                                        [&] { return planNetwork(*workload, accelerator.design.convention); });
        return report(m_descriptor, {*workload, *plan, accelerator, costNetwork(*plan, accelerator, context)}, spec,
                      context);
    }

private:
    Descriptor m_descriptor = makeDescriptor();
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<SystolicSimulator>();
}

} // namespace accelscope::systolic
