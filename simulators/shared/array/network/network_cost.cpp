#include "simulators/shared/array/network/network_cost.h"

#include <algorithm>

namespace accelscope::systolic {
namespace {

void addTo(std::int64_t& total, std::int64_t amount)
{
    total = checkedAdd(total, amount);
}

void addTo(ArrayCost& total, const ArrayCost& cost)
{
    addTo(total.computeCycles, cost.computeCycles);
    addTo(total.streamCycles, cost.streamCycles);
    addTo(total.stallCycles, cost.stallCycles);
    addTo(total.transferCycles, cost.transferCycles);
    total.addCounts(cost);
}

std::vector<Cost> costArraySteps(const NetworkPlan& plan, const Accelerator& accelerator, const Chip& chip,
                                 const RunContext& context)
{
    struct Latest {
        OnChip onChip;
        std::size_t step = 0;
    };
    std::vector<std::optional<Latest>> latestOfJob(plan.jobs.size());
    std::vector<Cost> costs;
    costs.reserve(plan.arraySteps.size());
    for (const ArrayStep& step : plan.arraySteps) {
        const OnChip onChip{.input = step.inputRoomBits <= accelerator.activationRoomBits,
                            .filter = step.filterRoomBits <= accelerator.activationRoomBits,
                            .output = step.outputRoomBits <= accelerator.activationRoomBits};
        std::optional<Latest>& latest = latestOfJob[step.job];
        if (latest && latest->onChip == onChip) {
            costs.push_back(costs[latest->step]);
            continue;
        }
        context.throwIfCancelled();
        latest = Latest{onChip, costs.size()};
        const ArrayJob& job = plan.jobs[step.job];
        const ArrayCost array = accelerator.cost(job, onChip);
        const Traffic traffic = trafficOf(job, accelerator.design, array, onChip);
        costs.push_back({.array = array, .traffic = traffic, .energyPj = chip.energyPj(job, array, traffic)});
    }
    return costs;
}

/// The vector unit reads and writes whole tensors in their order. On a device, it does so at the rate of an even mix.
DramChannel vectorChannel(const Accelerator& accelerator)
{
    if (!accelerator.memory.device) {
        return accelerator.design.channel;
    }
    const std::array<dram::Stream, 2> mix{{{.runBytes = 4096, .strideBytes = 4096, .bytes = 0.5},
                                           {.isWrite = true, .runBytes = 4096, .strideBytes = 4096, .bytes = 0.5}}};
    return DramChannel(1e3 / (dram::transferNs(*accelerator.memory.device, mix) * accelerator.clockMhz));
}

VectorCost costVectorStep(const VectorStep& step, const Accelerator& accelerator, const DramChannel& channel)
{
    VectorCost cost{.layers = 1, .operations = step.operations, .onChipBits = step.fusedBits};
    for (const Transfer& transfer : step.transfers) {
        if (transfer.roomBits > accelerator.activationRoomBits) {
            addTo(cost.dramBits, transfer.bits);
            cost.writtenBits += transfer.isWrite ? transfer.bits : 0;
        } else if (!transfer.isWrite) {
            addTo(cost.onChipBits, transfer.bits);
        }
    }
    cost.transferCycles = channel.cyclesFor(cost.dramBits);
    cost.cycles = std::max(ceilDiv(step.operations, accelerator.vectorLanes), cost.transferCycles);
    return cost;
}

void addVectorAndStandbyEnergy(Cost& cost, const Chip& chip)
{
    chip.addVectorWork(cost.energyPj, cost.vector.operations, cost.vector.dramBits);
    chip.addStandby(cost.energyPj, cost.elapsedCycles());
}

} // namespace

void VectorCost::add(const VectorCost& other)
{
    addTo(layers, other.layers);
    addTo(operations, other.operations);
    addTo(cycles, other.cycles);
    addTo(transferCycles, other.transferCycles);
    addTo(dramBits, other.dramBits);
    addTo(writtenBits, other.writtenBits);
    addTo(onChipBits, other.onChipBits);
}

NetworkCost costNetwork(const NetworkPlan& plan, const Accelerator& accelerator, const RunContext& context)
{
    NetworkCost network{.chip = Chip(accelerator, plan.jobs),
                        .vectorOperators = std::vector<VectorCost>(plan.vectorOperators.size())};
    network.layers = costArraySteps(plan, accelerator, network.chip, context);
    const DramChannel channel = vectorChannel(accelerator);
    for (const VectorStep& step : plan.vectorSteps) {
        const VectorCost cost = costVectorStep(step, accelerator, channel);
        network.vectorOperators[step.op].add(cost);
        network.total.vector.add(cost);
        if (!network.layers.empty()) {
            network.layers[step.owner].vector.add(cost);
        }
    }
    for (Cost& layer : network.layers) {
        addTo(network.total.array, layer.array);
        network.total.traffic.add(layer.traffic);
        network.total.energyPj.add(layer.energyPj);
        addVectorAndStandbyEnergy(layer, network.chip);
    }
    addVectorAndStandbyEnergy(network.total, network.chip);
    return network;
}

} // namespace accelscope::systolic
