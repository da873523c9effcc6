#include "simulators/spatial/fusion/search/pace.h"

#include "core/base/checked.h"
#include "core/base/collections.h"

#include <cmath>

namespace accelscope::spatial::fusion {
namespace {

double deviceCycles(const Architecture& architecture, const Problem& whole, const MemberCost& member)
{
    std::vector<Loop> above;
    for (const Dimension dimension : allDimensions) {
        above.push_back({dimension, whole.sizes[dimension] / member.problem.sizes[dimension]});
    }
    DramTraffic traffic(architecture, whole);
    double words = 0;
    for (const Tensor tensor : allTensors) {
        if (const TensorCost& cost = member.execution.cost.levels.back().tensors[tensor];
            cost.reads + cost.updates > 0) {
            words += traffic.slowdown(tensor, above).wordsFor(cost);
        }
    }
    return words / architecture.levels.back().sharedBandwidth;
}

std::array<double, 2> readsAndWrites(const LevelCost& level)
{
    return {sumOf<double>(level.tensors, [](const TensorCost& cost) { return static_cast<double>(cost.reads); }),
            sumOf<double>(level.tensors,
                          [](const TensorCost& cost) { return static_cast<double>(cost.fills + cost.updates); })};
}

/// Gives the member's cycles if DRAM kept up, and names what sets them.
std::int64_t cyclesOnChip(const Site& site, Execution& execution)
{
    Cost& cost = execution.cost;
    std::int64_t cycles = cost.computeCycles;
    cost.limitingLevel.reset();
    for (std::size_t level = 0; level + 1 < cost.levels.size(); ++level) {
        if (cost.levels[level].transferCycles > cycles) {
            cycles = cost.levels[level].transferCycles;
            cost.limitingLevel = level;
        }
    }
    if (site.vectorUnit) {
        execution.vectorCycles =
            wholeCount(std::ceil(execution.vectorOperations / static_cast<double>(site.vectorUnit->instances)));
    }
    execution.isVectorLimited = execution.vectorCycles > cycles;
    cycles = execution.macs > 0 ? cycles + execution.vectorCycles : std::max(cycles, execution.vectorCycles);
    if (const auto [reads, writes] = readsAndWrites(cost.levels.back()); cycles == 0 && reads + writes > 0) {
        cost.limitingLevel = cost.levels.size() - 1;
        return 1;
    }
    return cycles;
}

} // namespace

std::int64_t wholeCount(double count)
{
    if (count >= 0x1p62) {
        throwOverflow();
    }
    return std::llround(count);
}

double vectorStandbyPj(const Site& site)
{
    return site.vectorUnit ? site.vectorUnit->standbyPj() : 0;
}

void priceCounts(const Site& site, const Problem& whole, MemberCost& member)
{
    const Architecture& architecture = site.architecture();
    Cost& cost = member.execution.cost;
    cost.cycles = 0;
    cost.energyPj = static_cast<double>(member.execution.macs) * architecture.arithmetic.energyPj;
    for (std::size_t index = 0; index < cost.levels.size(); ++index) {
        const Level& level = architecture.levels[index];
        for (const Tensor tensor : allTensors) {
            cost.energyPj += accessEnergyPj(level, cost.levels[index], tensor, level.prices());
        }
        const auto [reads, writes] = readsAndWrites(cost.levels[index]);
        const bool isDevice = architecture.dram && index == architecture.top();
        cost.levels[index].transferCycles = wholeCount(
            std::ceil(isDevice ? deviceCycles(architecture, whole, member) : level.transferCycles(reads, writes)));
    }
}

void setPace(const Site& site, StageCost& stage)
{
    const Architecture& architecture = site.architecture();
    std::vector<std::int64_t> cycles;
    std::vector<double> waits; // for which each member would wait for DRAM on its own
    double reads = 0;
    double writes = 0;
    double ownDramCycles = 0;
    for (MemberCost& member : stage.members) {
        const LevelCost& top = member.execution.cost.levels.back();
        cycles.push_back(cyclesOnChip(site, member.execution));
        waits.push_back(static_cast<double>(std::max<std::int64_t>(top.transferCycles - cycles.back(), 0)));
        ownDramCycles += static_cast<double>(top.transferCycles);
        const auto [ownReads, ownWrites] = readsAndWrites(top);
        reads += ownReads;
        writes += ownWrites;
    }
    // Where reads and writes have their own channels, one member's writes go beside another's reads.
    const bool isSummed = architecture.dram || stage.members.size() == 1;
    const double dramCycles =
        isSummed ? ownDramCycles : std::ceil(architecture.levels.back().transferCycles(reads, writes));
    double stall = std::max(dramCycles - static_cast<double>(sumOf<std::int64_t>(cycles)), 0.0);
    const bool isDramLimited = stall > 0;
    auto waitsLeft = sumOf<double>(waits);
    for (std::size_t index = 0; index < cycles.size(); ++index) {
        MemberCost& member = stage.members[index];
        Cost& cost = member.execution.cost;
        const double share = waits[index] > 0 ? std::round(stall * (waits[index] / waitsLeft)) : 0;
        stall -= share;
        waitsLeft -= waits[index];
        cycles[index] += wholeCount(share);
        if (isDramLimited) {
            cost.limitingLevel = architecture.top();
            member.execution.isVectorLimited = false;
        }
        const double arrayStandbyPj = standbyPjOf(architecture, member.problem, member.outcome.best.value(), cost);
        cost.energyPj += arrayStandbyPj * static_cast<double>(cycles[index] - cost.cycles) +
                         vectorStandbyPj(site) * static_cast<double>(cycles[index]) +
                         (site.vectorUnit ? site.vectorUnit->energyPj * member.execution.vectorOperations : 0);
        cost.cycles = cycles[index];
        stage.performance.cycles += static_cast<double>(cost.cycles) * static_cast<double>(member.repeats);
        stage.performance.energyPj += cost.energyPj * static_cast<double>(member.repeats);
    }
    stage.footprint = {.reads = reads, .writes = writes};
}

} // namespace accelscope::spatial::fusion
