#include "core/model/declarations.h"
#include "core/model/simulator.h"
#include "core/workload/workload_parameters.h"

namespace accelscope::roofline {
namespace {

Parameter rate(const char* name, const char* label, const char* help, const char* unit)
{
    return {.name = name, .label = label, .help = help, .kind = ParameterKind::Number, .fallback = 100,
            .minimum = 0.001, .maximum = 1e9, .unit = unit};
}

Descriptor makeDescriptor()
{
    const Metric latency{"latency_ms", "Latency", "ms", "The longer of computing and fetching.", Better::Lower, true};
    return {.id = "roofline",
            .title = "Roofline",
            .question = "Is this network held back by arithmetic or by its weights?",
            .modelVersion = 1,
            .parameters = concatenated({workloadParameters(),
                                        {rate("peak_gmacs", "Peak", "With every unit busy.", "GMAC/s"),
                                         rate("dram_gbs", "Bandwidth", "For weights alone.", "GB/s")}}),
            .metrics = {latency},
            .tables = {{"layers", "Layers", "Each compute layer.", {{"layer", "Layer", "", "Its name."}, latency}}},
            .figures = "[{name: sweep, title: Latency, kind: line, y: latency_ms},"
                       " {name: layers, title: Slowest layers, kind: bar, table: layers, x: layer, y: latency_ms,"
                       "  top: 8}]"};
}

class RooflineSimulator final : public Simulator {
public:
    [[nodiscard]] const Descriptor& descriptor() const override { return m_descriptor; }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        const std::shared_ptr<const Workload> workload = loadWorkload(spec, context);
        Result result{.tables = {declaredTable(m_descriptor, "layers")}, .warnings = workload->warnings};
        double totalMs = 0;
        for (const Layer& layer : workload->layers) {
            if (layer.isCompute()) {
                const double bytes = static_cast<double>(layer.weights) * layer.weightBits / 8;
                const double ms = 1e-6 * std::max(static_cast<double>(layer.macs()) / spec.number("peak_gmacs"),
                                                  bytes / spec.number("dram_gbs"));
                result.tables[0].addRow({layer.name, ms});
                totalMs += ms;
            }
        }
        result.metrics.set("latency_ms", totalMs);
        return result;
    }

private:
    Descriptor m_descriptor = makeDescriptor();
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<RooflineSimulator>();
}

} // namespace accelscope::roofline
