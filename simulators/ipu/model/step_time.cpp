#include "simulators/ipu/model/step_time.h"

#include "core/base/checked.h"
#include "core/base/units.h"

#include <algorithm>

namespace accelscope::ipu {
namespace {

Ring ringOf(const Hardware& hardware, std::int64_t members, double bytes, double gbPerS)
{
    const double hopBytes = bytes / static_cast<double>(members);
    const double hops = 2 * static_cast<double>(members - 1);
    return {members, hops * hopBytes, hops * (hardware.hopNs + hopBytes / (gbPerS * hardware.linkEfficiency))};
}

} // namespace

std::int64_t inputNs(const System& system, const Design& design)
{
    const double bytes =
        static_cast<double>(system.network.hostBytes) * static_cast<double>(design.accumulation * design.replicas());
    const double prepareNs =
        design.hostSamplesPerS > 0 ? design.samplesPerStep() * nsPerSecond / design.hostSamplesPerS : 0;
    return wholeNs(std::max(prepareNs, bytes / system.hardware.hostGbPerS) / static_cast<double>(design.hosts));
}

std::int64_t StepTime::busyNs() const
{
    return checkedAdd(pipelineNs, allReduceNs + streamingNs + updateNs);
}

std::int64_t StepTime::totalNs() const
{
    return checkedAdd(busyNs(), inputWaitNs);
}

std::array<Ring, 2> allReduceRings(const Hardware& hardware, const Design& design, std::int64_t gradientBytes)
{
    // The rings of a replica's stages run along the same links, so those carry the whole model's gradients.
    const auto bytes = static_cast<double>(gradientBytes);
    const std::int64_t inPod = std::clamp<std::int64_t>(hardware.podIpus / design.stages, 1, design.replicas());
    return {ringOf(hardware, inPod, bytes, hardware.linkGbPerS),
            ringOf(hardware, ceilDiv(design.replicas(), inPod), bytes, hardware.gatewayGbPerS)};
}

std::int64_t allReduceNs(const Hardware& hardware, const Design& design, std::int64_t gradientBytes)
{
    const auto [inPod, ofPods] = allReduceRings(hardware, design, gradientBytes);
    return wholeNs(inPod.ns + ofPods.ns);
}

StepTime stepTime(const System& system, const Design& design, std::int64_t pipelineNs)
{
    StepTime step{.pipelineNs = pipelineNs};
    if (design.isTraining) {
        const auto parameters = static_cast<double>(system.network.parameters);
        step.allReduceNs = allReduceNs(system.hardware, design, system.network.weightBytes);
        step.updateNs = wholeNs(parameters * system.costs.updateMsPerMparam); // which is nanoseconds a parameter
        if (design.placement == Placement::Streamed) {
            const double readAndWritten = 2 * parameters * static_cast<double>(design.optimizerBytes);
            step.streamingNs =
                wholeNs(readAndWritten / (static_cast<double>(design.ipus) * system.hardware.streamingGbPerS));
        }
    }
    // Hosts work ahead, so the IPUs wait only if the hosts are slower over the whole step.
    step.inputWaitNs = std::max<std::int64_t>(0, inputNs(system, design) - step.busyNs());
    return step;
}

StepTime stepTime(const System& system, const Design& design, const Split& split)
{
    return stepTime(system, design, pipelineNs(design, cycleNs(design, StageModel(system, design).times(split))));
}

double samplesPerSecond(const Design& design, const StepTime& step)
{
    return design.samplesPerStep() * nsPerSecond / static_cast<double>(step.totalNs());
}

double shareOfPeak(const System& system, const Design& design, double samplesPerS)
{
    const TileArray& array = system.hardware.array;
    const double microBatchesPerS = samplesPerS / design.packing / static_cast<double>(design.microBatch);
    const double macsPerS = microBatchesPerS * static_cast<double>(system.network.macs) * (design.isTraining ? 3 : 1);
    return macsPerS /
           (static_cast<double>(design.ipus * array.tiles * array.macsPerCycle) * system.hardware.clockMhz * 1e6);
}

} // namespace accelscope::ipu
