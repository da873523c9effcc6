#include "core/base/readable_units.h"
#include "core/base/units.h"
#include "simulators/shared/machine/machine_report.h"
#include "simulators/systolic/report/machine.h"

#include <algorithm>
#include <array>

namespace accelscope::systolic {
namespace {

bool isVectorStarved(const Cost& cost)
{
    return 2 * cost.vector.transferCycles > cost.vector.cycles;
}

/// Of one layer. However little the array does, it cannot end before its transfers.
std::vector<CostShare> sharesOfLayer(const MachineReport& report, const Accelerator& accelerator, const Cost& cost)
{
    const ArrayCost& array = cost.array;
    const double cycleNs = nsPerUs / accelerator.clockMhz;
    const auto nsOf = [&](std::int64_t cycles) { return static_cast<double>(cycles) * cycleNs; };
    const int cells = report.indexOf("Array");
    const int dram = report.indexOf("DRAM");
    const double usefulNs = nsOf(array.macs) / static_cast<double>(accelerator.design.cells());
    const double slackNs = std::max(nsOf(array.totalCycles() - array.transferCycles), 0.0);
    const auto inArray = [&](const char* cause, double ns) {
        return CostShare{cause, cells, {}, ns, std::min(ns, slackNs)};
    };
    const auto energy = [&](const char* cause, Component part, const char* tensor = "") {
        return CostShare{.cause = cause, .tensor = tensor, .energyPj = cost.energyPj[part]};
    };
    std::vector<CostShare> shares{
        inArray("Compute", usefulNs),
        inArray("Unused cells", std::max(nsOf(array.streamCycles) - usefulNs, 0.0)),
        inArray("Fill and drain", nsOf(array.computeCycles - array.streamCycles)),
        isVectorStarved(cost) ? CostShare{"DRAM traffic of vector layers", dram, {}, nsOf(cost.vector.cycles)}
                              : CostShare{"Vector layers", report.indexOf("Vector unit"), {}, nsOf(cost.vector.cycles)},
        energy("Arithmetic", Component::Array),
        energy("Arithmetic", Component::VectorUnit),
        energy("SRAM accesses", Component::IfmapSram, "Inputs"),
        energy("SRAM accesses", Component::FilterSram, "Weights"),
        energy("SRAM accesses", Component::OfmapSram, "Outputs"),
        energy("Leakage", Component::Leakage),
        energy("Clock", Component::Clock),
        energy("Wires", Component::Wires)};
    const DramBytes& bytes = cost.traffic.dram;
    const double outputs = bytes.sumsRead + bytes.written;
    addByTensor(shares, {"DRAM bandwidth", dram, {}, nsOf(array.stallCycles)},
                {{"Inputs", bytes.inputs}, {"Weights", bytes.filters}, {"Outputs", outputs}});
    addByTensor(shares, energy("DRAM accesses", Component::Dram),
                {{"Inputs", bytes.inputs},
                 {"Weights", bytes.filters},
                 {"Outputs", outputs},
                 {"Vector operands", static_cast<double>(cost.vector.dramBits) / 8}});
    return shares;
}

/// The limit is what takes the most of the time. Transfers that outlast computing are the limit in any case.
void nameLimit(const MachineReport& report, const Cost& cost, std::int64_t cells, MachineWork& work)
{
    const ArrayCost& array = cost.array;
    const auto real = [](std::int64_t count) { return static_cast<double>(count); };
    const double useful = real(array.macs) / real(cells);
    struct Cause {
        const char* block;
        const char* words;
        double cycles;
    };
    const std::array causes{
        Cause{"Array", "the array's useful work", useful},
        Cause{"Array", "tiles that leave cells unused", real(array.streamCycles) - useful},
        Cause{"Array", "filling and draining the array", real(array.computeCycles - array.streamCycles)},
        Cause{"DRAM", "stalls for DRAM", real(array.stallCycles)},
        isVectorStarved(cost) ? Cause{"DRAM", "the vector unit's DRAM traffic", real(cost.vector.cycles)}
                              : Cause{"Vector unit", "the vector unit", real(cost.vector.cycles)}};
    const Cause& largest = *std::ranges::max_element(causes, {}, &Cause::cycles);
    if (array.transferCycles > array.computeCycles && &largest != &causes.back()) {
        work.limit = report.indexOf("DRAM");
    } else if (largest.cycles > 0) {
        work.limit = report.indexOf(largest.block);
        work.reason = largest.words +
                      (", " + readableQuantity(largest.cycles / real(cost.elapsedCycles()), "share", 2)) +
                      " of the time";
    }
}

MachineWork workOfLayer(const MachineReport& report, const Accelerator& accelerator, const Chip& chip,
                        const ArrayJob& job, const Cost& cost)
{
    const ArrayDesign& design = accelerator.design;
    const auto [rows, columns] = design.shape;
    const Tiling& tiling = cost.array.tiling;
    MachineWork work = report.workOf(ledgerOf(accelerator, chip, cost));
    nameLimit(report, cost, design.cells(), work);
    work.shares = sharesOfLayer(report, accelerator, cost);
    work.durationNs = accelerator.milliseconds(cost.elapsedCycles()) * nsPerMs;

    BlockUse& array = work.blocks[static_cast<std::size_t>(report.indexOf("Array"))];
    array.usedRows = static_cast<int>(std::min(tiling.alongRows, rows));
    array.usedColumns = static_cast<int>(std::min(tiling.alongColumns, columns));
    array.inUse = static_cast<double>(tiling.alongRows) / static_cast<double>(tiling.rowFolds * rows) *
                  static_cast<double>(tiling.alongColumns) / static_cast<double>(tiling.columnFolds * columns);

    const bool holdsOutputs = cost.array.dataflow == Dataflow::OutputStationary;
    const std::int64_t shift = tiling.tileCycles - tiling.inTime - (rows + columns - 2);
    work.folds = {.block = report.indexOf("Array"),
                  .cycleNs = nsPerUs / accelerator.clockMhz,
                  .alongRows = tiling.alongRows,
                  .alongColumns = tiling.alongColumns,
                  .stream = tiling.inTime,
                  .pieceLength = cost.array.streamLength,
                  .products = cost.array.products,
                  .loadCycles = holdsOutputs ? 0 : shift,
                  .drainCycles = holdsOutputs ? shift : 0,
                  .stallCycles = cost.array.stallCycles,
                  .overlapsLoading = design.overlapsLoading && !holdsOutputs,
                  .drainsEachProduct = job.steps > 1,
                  .vectorBlock = report.indexOf("Vector unit")};
    return work;
}

} // namespace

void addMachineDetails(const Config& config, const NetworkCost& cost, bool isAbridged, Result& result)
{
    const Accelerator& accelerator = config.accelerator;
    MachineReport report(result);
    report.isAbridged = isAbridged;
    report.noteChip("Chip", accelerator.nodeNm, accelerator.clockMhz);
    report.noteDram("DRAM", accelerator.memory, accelerator.bytesPerCycle.value_or(0) * accelerator.clockMhz / 1e3);
    nameLimit(report, cost.total, accelerator.design.cells(), report.whole);
    for (const Cost& layer : cost.layers) {
        report.addShares(sharesOfLayer(report, accelerator, layer));
    }

    std::map<std::tuple<std::size_t, std::int64_t, double>, int> known;
    for (std::size_t index = 0; !isAbridged && index < cost.layers.size(); ++index) {
        const ArrayStep& step = config.plan->arraySteps[index];
        const Cost& layer = cost.layers[index];
        const auto [work, isNew] =
            known.try_emplace({step.job, layer.elapsedCycles(), layer.energyPj.total()}, std::ssize(known));
        if (isNew) {
            report.works.push_back(workOfLayer(report, accelerator, cost.chip, config.plan->jobs[step.job], layer));
        }
        report.layers.push_back({config.workload->layers[step.layer].name, work->second});
    }
    report.averageUse();
    report.connectLayers(config.workload.get(), *result.findTable("blocks"));
    report.addTo(result);
}

} // namespace accelscope::systolic
