#include "simulators/systolic/report/warnings.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace accelscope::systolic {
namespace {

/// Gives the share of the run's time that the array waits for partial sums that go to DRAM and back, at most.
double spillShare(const NetworkCost& cost)
{
    double cycles = 0;
    for (const Cost& layer : cost.layers) {
        if (const double spilledBits = 2 * 8 * layer.traffic.dram.sumsRead; spilledBits > 0) {
            const double share = spilledBits / static_cast<double>(layer.array.dram.bits);
            cycles += std::min(static_cast<double>(layer.array.stallCycles),
                               share * static_cast<double>(layer.array.transferCycles));
        }
    }
    return cycles / static_cast<double>(cost.total.elapsedCycles());
}

/// Warns if the array waits for a tenth of the time on a device that scattered tiles keep far below its peak.
void warnOfScatteredTiles(std::vector<std::string>& warnings, const Accelerator& accelerator, const Cost& total)
{
    const ArrayCost& array = total.array;
    if (!accelerator.memory.device || accelerator.layout == Layout::Tiled ||
        array.stallCycles <= total.elapsedCycles() / 10) {
        return;
    }
    const double reached = static_cast<double>(accelerator.design.channel.cyclesFor(array.dram.bits)) /
                           static_cast<double>(array.transferCycles);
    if (reached < 0.4) {
        warnings.push_back(fmt::format("DRAM reaches {:.0f}% of its peak rate, because a tile is short runs from many "
                                       "rows, which may all lie in one channel or bank. Give dram_layout=tiled",
                                       100 * reached));
    }
}

struct Throughput {
    std::int64_t batch = 1;
    double samplesPerS = 0;
};

Throughput throughputOf(const Config& config, const NetworkCost& cost)
{
    const std::int64_t batch = config.workload->batch;
    return {batch, 1e3 * static_cast<double>(batch) / config.accelerator.milliseconds(cost.total.elapsedCycles())};
}

/// Looks among the batch's halvings, from the smallest up, for the first peak of throughput above `toBeat`.
std::optional<Throughput> fasterSmallerBatch(const Config& config, double toBeat,
                                             const std::function<Config(std::int64_t)>& configAt,
                                             const RunContext& context)
{
    // Only a lack of room makes a larger batch slower, so no smaller one beats this batch with ample room.
    constexpr std::int64_t ampleBytes = std::int64_t{1} << 56;
    Accelerator ample = config.accelerator;
    ample.design.ifmapBytes = ample.design.filterBytes = ample.design.ofmapBytes = ampleBytes;
    if (ample.activationRoomBits >= 0) {
        ample.activationRoomBits = ampleBytes;
    }
    if (throughputOf(config, costNetwork(*config.plan, ample, context)).samplesPerS <= toBeat) {
        return std::nullopt;
    }
    std::optional<Throughput> best;
    const auto batch = static_cast<std::uint64_t>(config.workload->batch);
    for (auto halvings = std::bit_width(batch) - 1; halvings > 0; --halvings) {
        try {
            const Config smaller = configAt(static_cast<std::int64_t>(batch >> halvings));
            const Throughput found = throughputOf(smaller, costNetwork(*smaller.plan, smaller.accelerator, context));
            if (found.samplesPerS > (best ? best->samplesPerS : toBeat)) {
                best = found;
            } else if (best) {
                break;
            }
        } catch (const InputError&) {
            continue; // a model that was saved with a fixed batch takes only its multiples
        }
    }
    return best;
}

} // namespace

std::vector<std::string> warningsOf(const Config& config, const NetworkCost& cost,
                                    const std::function<Config(std::int64_t)>& configAt, const RunContext& context)
{
    std::vector<std::string> warnings = config.warnings;
    const NetworkPlan& plan = *config.plan;
    if (plan.arraySteps.empty()) {
        warnings.emplace_back("the workload has no compute layer, so the array does nothing");
    }
    if (config.accelerator.activationRoomBits >= 0 && !plan.hasConnections && plan.arraySteps.size() > 1) {
        warnings.emplace_back("the workload does not say which layer feeds which, so no activation stays on chip");
    }
    warnOfCapacity(warnings, config.accelerator.memory, plan.footprintBytes);
    for (const Component sram : sramComponents) {
        warnOfSlowBuffer(warnings, fmt::format("the {}", componentName(sram)), cost.chip.buffer(sram).cost,
                         config.accelerator.clockMhz);
    }
    if (!config.accelerator.bytesPerCycle || plan.arraySteps.empty()) {
        return warnings;
    }

    warnOfScatteredTiles(warnings, config.accelerator, cost.total);
    const ArrayDesign& design = config.accelerator.design;
    const bool canCut = design.convention == Convention::Physical && !design.searchesStream &&
                        config.accelerator.dataflow != Dataflow::OutputStationary;
    if (const double share = canCut ? spillShare(cost) : 0; share >= 0.1) {
        warnings.push_back(fmt::format("partial sums do not fit the output SRAM, and their trips to DRAM take up to "
                                       "{:.0f}% of the time. Give max_stream=auto, or a larger ofmap_kib",
                                       100 * share));
    }
    // Cutting streams does not bring activations back on chip, and only in ws is the batch a part of the stream.
    const bool cuttingMends = canCut && config.accelerator.dataflow == Dataflow::WeightStationary &&
                              config.accelerator.activationRoomBits < 0;
    const Throughput own = throughputOf(config, cost);
    if (const auto faster =
            own.batch > 1 ? fasterSmallerBatch(config, 1.02 * own.samplesPerS, configAt, context) : std::nullopt) {
        warnings.push_back(fmt::format("batch={} is faster, at {} samples/s against {}, because more of it fits on "
                                       "chip. Give that batch, {}or larger SRAMs",
                                       faster->batch, readableNumber(faster->samplesPerS),
                                       readableNumber(own.samplesPerS), cuttingMends ? "max_stream=auto, " : ""));
    }
    return warnings;
}

} // namespace accelscope::systolic
