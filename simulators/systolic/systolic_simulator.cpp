#include "simulators/systolic/systolic_simulator.h"

#include "core/base/resources.h"
#include "simulators/shared/array/operand_streams.h"
#include "simulators/systolic/report/machine.h"
#include "simulators/systolic/report/report.h"
#include "simulators/systolic/report/warnings.h"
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
        const auto configAt = [&](std::int64_t batch) {
            RunSpec other = spec;
            other.parameters.set("batch", batch);
            return configOf(other, context);
        };
        result.warnings = warningsOf(config, cost, configAt, context);
        if (context.wantsDetails()) {
            context.throwIfCancelled();
            addMachineDetails(config, cost, !context.wantsPictures(), result);
            result.details.files = scaleSimReports(*config.plan, cost, config.accelerator.design);
            if (const Dram& memory = config.accelerator.memory; memory.device && !cost.layers.empty()) {
                const ArrayJob& job = config.plan->jobs[config.plan->arraySteps[memory.tracedLayer].job];
                result.details.files.push_back(
                    traceFile(memory, operandStreams(job, config.accelerator, cost.layers[memory.tracedLayer].array)));
            }
        }
        return result;
    }

private:
    Descriptor m_descriptor =
        withResults({.id = "systolic",
                     .title = "Systolic array",
                     .question = "How fast does a TPU-style array run this network, and what holds it back?",
                     .modelVersion = 2,
                     .parameters = declareParameters(),
                     .figures = std::string(resource("figures/systolic.yaml"))});
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<SystolicSimulator>();
}

} // namespace accelscope::systolic
