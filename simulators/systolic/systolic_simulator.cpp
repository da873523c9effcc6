#include "simulators/systolic/systolic_simulator.h"

#include "core/base/resources.h"
#include "simulators/systolic/report/report.h"
#include "simulators/systolic/scalesim/scalesim_files.h"

namespace accelscope::systolic {
namespace {

class SystolicSimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const Config config = configOf(spec, context);
        const NetworkCost cost = costNetwork(*config.plan, config.accelerator, context);
        Result result = report(config, cost);
        if (context.wantsDetails()) {
            context.throwIfCancelled();
            result.details.files = scaleSimReports(*config.plan, cost, config.accelerator.design);
        }
        return result;
    }

private:
    Descriptor m_descriptor =
        withResults({.id = "systolic",
                     .title = "Systolic array",
                     .question = "How fast does a TPU-style array run this network, and what holds it back?",
                     .modelVersion = 1,
                     .parameters = declareParameters(),
                     .figures = std::string(resource("figures/systolic.yaml"))});
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<SystolicSimulator>();
}

} // namespace accelscope::systolic
