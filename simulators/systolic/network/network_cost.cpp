#include "simulators/systolic/network/network_cost.h"

#include "core/base/units.h"

#include <algorithm>

namespace accelscope::systolic {
namespace {

void addTo(std::int64_t& total, std::int64_t amount)
{
    total = checkedAdd(total, amount);
}

void addTo(ArrayCost& total, const ArrayCost& cost)
{
    addTo(total.macs, cost.macs);
    addTo(total.computeCycles, cost.computeCycles);
    addTo(total.streamCycles, cost.streamCycles);
    addTo(total.stallCycles, cost.stallCycles);
    addTo(total.sram.ifmapReads, cost.sram.ifmapReads);
    addTo(total.sram.filterReads, cost.sram.filterReads);
    addTo(total.sram.ofmapWrites, cost.sram.ofmapWrites);
    addTo(total.sram.ofmapReads, cost.sram.ofmapReads);
    total.dram.add(cost.dram);
}

std::vector<Cost> costArraySteps(const NetworkPlan& plan, const Accelerator& accelerator, const RunContext& context)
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
        const ArrayCost array = accelerator.dataflow ? costJob(job, accelerator.design, *accelerator.dataflow, onChip)
                                                     : costJobAtBest(job, accelerator.design, onChip);
        costs.push_back({.array = array, .energyPj = accelerator.energyPj(job, array)});
    }
    return costs;
}

VectorCost costVectorStep(const VectorStep& step, const Accelerator& accelerator)
{
    VectorCost cost{.layers = 1, .operations = step.operations};
    for (const Transfer& transfer : step.transfers) {
        addTo(cost.dramBits, transfer.roomBits <= accelerator.activationRoomBits ? 0 : transfer.bits);
    }
    cost.cycles = std::max(ceilDiv(step.operations, accelerator.vectorLanes),
                           accelerator.design.channel.cyclesFor(cost.dramBits));
    return cost;
}

void addVectorAndLeakageEnergy(Cost& cost, const Accelerator& accelerator, double areaMm2)
{
    const Technology& technology = accelerator.technology;
    cost.energyPj[Component::VectorUnit] = static_cast<double>(cost.vector.operations) * technology.vectorPj;
    cost.energyPj[Component::Dram] += static_cast<double>(cost.vector.dramBits) / 8 * technology.dramPjPerByte;
    cost.energyPj[Component::Leakage] =
        areaMm2 * technology.leakageMwPerMm2 * accelerator.milliseconds(cost.elapsedCycles()) * pjPerMwMs;
}

} // namespace

void VectorCost::add(const VectorCost& other)
{
    addTo(layers, other.layers);
    addTo(operations, other.operations);
    addTo(cycles, other.cycles);
    addTo(dramBits, other.dramBits);
}

NetworkCost costNetwork(const NetworkPlan& plan, const Accelerator& accelerator, const RunContext& context)
{
    NetworkCost network{.layers = costArraySteps(plan, accelerator, context),
                        .vectorOperators = std::vector<VectorCost>(plan.vectorOperators.size()),
                        .areaMm2 = accelerator.areaMm2(plan.jobs)};
    for (const VectorStep& step : plan.vectorSteps) {
        const VectorCost cost = costVectorStep(step, accelerator);
        network.vectorOperators[step.op].add(cost);
        network.total.vector.add(cost);
        if (!network.layers.empty()) {
            network.layers[step.owner].vector.add(cost);
        }
    }
    const double areaMm2 = network.areaMm2.total();
    for (Cost& layer : network.layers) {
        addTo(network.total.array, layer.array);
        network.total.energyPj.add(layer.energyPj);
        addVectorAndLeakageEnergy(layer, accelerator, areaMm2);
    }
    addVectorAndLeakageEnergy(network.total, accelerator, areaMm2);
    return network;
}

} // namespace accelscope::systolic
