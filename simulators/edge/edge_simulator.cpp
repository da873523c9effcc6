#include "simulators/edge/edge_simulator.h"

#include "core/base/resources.h"
#include "simulators/edge/report/report.h"

namespace accelscope::edge {
namespace {

class EdgeSimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const Config config = configOf(spec, context);
        context.throwIfCancelled();
        const Slice slice = selectSlice(*config.dataset, config.filter);
        if (slice.setups.empty() || (slice.measurements.empty() && !config.dataset->set.measurements.empty())) {
            return Result::infeasible("nothing was measured with this combination of the only_ parameters, and a "
                                      "setup without measurements cannot be predicted. Leave one of them out");
        }
        return report(config, slice, context);
    }

private:
    Descriptor m_descriptor{.id = "edge",
                            .title = "Edge devices",
                            .question = "Which model, engine and precision should I deploy?",
                            .modelVersion = 2,
                            .parameters = declareParameters(),
                            .metrics = declareMetrics(),
                            .tables = declareTables(),
                            .figures = std::string(resource("figures/edge.yaml")),
                            .additive = {{"best_latency_ms", CostKind::Time}}};
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<EdgeSimulator>();
}

} // namespace accelscope::edge
