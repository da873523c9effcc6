#include "core/base/readable_units.h"
#include "core/base/units.h"
#include "core/workload/workload.h"
#include "simulators/mobile_gpu/launch/simulation.h"
#include "simulators/mobile_gpu/report/report.h"
#include "simulators/shared/machine/machine_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace accelscope::mobile_gpu {
namespace {

struct LayerKernels {
    std::int64_t count = 0;
    double ns = 0;
    double readBytes = 0;
    double writtenBytes = 0;
};

/// A layer's kernels overlap with the launches of others, so busy times are shares of the longer of the two.
MachineWork workOfKernels(const LayerKernels& kernels, const LaunchCosts& costs, const MachineReport& report)
{
    const int thread = report.indexOf("CPU thread");
    const int gpu = report.indexOf("GPU");
    const int memory = report.indexOf("Memory");
    const double runNs = kernels.ns * costs.kernelFactor;
    const double launchNs = static_cast<double>(kernels.count) * static_cast<double>(costs.perKernelNs());
    MachineWork work{.blocks = std::vector<BlockUse>(report.whole.blocks.size()),
                     .flows = {{thread, report.indexOf("Driver queue")},
                               {report.indexOf("Driver queue"), gpu},
                               {memory, gpu, kernels.readBytes},
                               {gpu, memory, kernels.writtenBytes}},
                     .limit = runNs >= launchNs ? gpu : thread,
                     .reason =
                         fmt::format("{}: {} to run {} kernel{}, {} to launch",
                                     runNs >= launchNs ? "GPU" : "CPU thread", readableQuantity(runNs, "ns", 3),
                                     kernels.count, kernels.count == 1 ? "" : "s", readableQuantity(launchNs, "ns", 3)),
                     .durationNs = std::max({runNs, launchNs, 1.0})};
    work.shares = {
        {runNs >= launchNs ? "Kernels" : "Launches", work.limit, {}, work.durationNs, std::abs(runNs - launchNs)}};
    work.blocks[static_cast<std::size_t>(thread)].busy = launchNs / work.durationNs;
    work.blocks[static_cast<std::size_t>(gpu)].busy = runNs / work.durationNs;
    return work;
}

/// A kernel has its layer's name, with words in brackets after it if the layer has several.
void addLayersOfKernels(const Workload& workload, const std::vector<Kernel>& kernels, const LaunchCosts& costs,
                        MachineReport& report)
{
    std::map<std::string, LayerKernels> ofLayers;
    for (const Layer& layer : workload.layers) {
        ofLayers[layer.name];
    }
    for (const Kernel& kernel : kernels) {
        LayerKernels& own =
            ofLayers[ofLayers.contains(kernel.name) ? kernel.name : kernel.name.substr(0, kernel.name.rfind(" ("))];
        own = {own.count + 1, own.ns + static_cast<double>(kernel.timeNs), own.readBytes + kernel.readBytes,
               own.writtenBytes + kernel.writtenBytes};
    }
    std::vector<NetworkNode> costed;
    for (const Layer& layer : workload.layers) {
        if (const LayerKernels& own = ofLayers[layer.name]; own.ns > 0) {
            costed.push_back({.name = layer.name, .ns = own.ns});
            report.overlapping.push_back({layer.name, static_cast<int>(report.works.size())});
            report.works.push_back(workOfKernels(own, costs, report));
        }
    }
    report.network = graphOf(&workload, std::move(costed));
    report.network.remark = "Times are those of the kernels, without launching them.";
}

/// The host's work counts only while the GPU idles for it, so with no kernels it would all count.
MachineReport reportWithShares(const Result& result)
{
    static const std::map<std::string, std::string> blocks{
        {"Kernel factor", "GPU"}, {"Batch start", "GPU"}, {"Submit latency", "Driver queue"}, {"Wait", "Driver queue"}};
    MachineReport report(result);
    const double runNs = result.metrics["latency_ms"].number() * nsPerMs;
    const auto thread = static_cast<std::size_t>(report.indexOf("CPU thread"));
    const double hostNs = runNs * result.findTable("blocks")->at(thread, "busy").number();
    report.addTime("Kernels", "GPU", runNs - result.metrics["overhead_ms"].number() * nsPerMs, runNs, hostNs);
    const Table& overheads = *result.findTable("overheads");
    for (std::size_t row = 0; row < overheads.rowCount(); ++row) {
        const std::string& cause = overheads.at(row, "cause").text();
        const std::string block = blocks.contains(cause) ? blocks.at(cause) : "CPU thread";
        report.addTime(cause, block, overheads.at(row, "time_ms").number() * nsPerMs, runNs,
                       block == "GPU" ? hostNs : 0);
    }
    return report;
}

} // namespace

void addAbridgedDetails(Result& result)
{
    MachineReport report = reportWithShares(result);
    report.isAbridged = true;
    report.addTo(result);
}

void addMachineDetails(const Config& config, const Workload* workload, const Inference& inference,
                       const FlushSchedule& schedule, Result& result)
{
    MachineReport report = reportWithShares(result);
    if (workload != nullptr) {
        addLayersOfKernels(*workload, config.list->kernels, inference.costs(), report);
    }
    report.tracks = {{report.indexOf("CPU thread"), 0}, {report.indexOf("GPU"), 1}};
    report.waits = queueWaits(inference, schedule);
    report.heldWord = "not flushed";
    if (const Timeline& timeline = result.details.timelines.front(); timeline.isCut) {
        const auto endOf = [](const Track& track) { return track.spans.empty() ? 1 : track.spans.back().endNs; };
        report.whole.durationNs = static_cast<double>(std::min(endOf(timeline.tracks[0]), endOf(timeline.tracks[1])));
    }
    report.addTo(result);
}

} // namespace accelscope::mobile_gpu
