#include "simulators/mobile_gpu/mobile_gpu_simulator.h"

#include "core/base/resources.h"
#include "core/workload/workload_parameters.h"
#include "simulators/mobile_gpu/report/report.h"
#include "simulators/shared/machine/machine_report.h"

namespace accelscope::mobile_gpu {
namespace {

/// A kernel has its layer's name, with words in brackets after it if the layer has several.
NetworkGraph graphOfKernels(const Workload& workload, const std::vector<Kernel>& kernels)
{
    std::map<std::string, double> times;
    for (const Layer& layer : workload.layers) {
        times.emplace(layer.name, 0);
    }
    for (const Kernel& kernel : kernels) {
        times[times.contains(kernel.name) ? kernel.name : kernel.name.substr(0, kernel.name.rfind(" ("))] +=
            static_cast<double>(kernel.timeNs);
    }
    std::vector<NetworkNode> costed;
    for (const auto& [name, ns] : times) {
        if (ns > 0) {
            costed.push_back({.name = name, .ns = ns});
        }
    }
    NetworkGraph graph = graphOf(&workload, std::move(costed));
    graph.remark = "Times are those of the kernels, without launching them.";
    return graph;
}

/// The result has its timeline, whose tracks are the host's and the GPU's.
void addMachineDetails(std::vector<Wait> waits, NetworkGraph network, Result& result)
{
    MachineReport report(result);
    report.network = std::move(network);
    report.tracks = {{report.indexOf("CPU thread"), 0}, {report.indexOf("GPU"), 1}};
    report.waits = std::move(waits);
    report.heldWord = "not flushed";
    if (const Timeline& timeline = result.details.timelines.front(); timeline.isCut) {
        const auto endOf = [](const Track& track) { return track.spans.empty() ? 1 : track.spans.back().endNs; };
        report.whole.durationNs = static_cast<double>(std::min(endOf(timeline.tracks[0]), endOf(timeline.tracks[1])));
    }
    report.addTo(result);
}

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
                addMachineDetails(queueWaits(comparison.inference, *schedule),
                                  spec.has("profile")
                                      ? NetworkGraph()
                                      : graphOfKernels(*loadWorkload(spec, context), config.list->kernels),
                                  result);
            } else {
                result.details.machine = std::make_shared<const MachineDetails>(MachineDetails{.isAbridged = true});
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
                            .figures = std::string(resource("figures/mobile-gpu.yaml"))};
};

} // namespace

std::unique_ptr<Simulator> makeSimulator()
{
    return std::make_unique<MobileGpuSimulator>();
}

} // namespace accelscope::mobile_gpu
