#include "simulators/systolic/scalesim/scalesim_files.h"

#include <fmt/core.h>

namespace accelscope::systolic {
namespace {

constexpr std::array<std::string_view, 6> streams{"SRAM IFMAP", "SRAM Filter", "SRAM OFMAP",
                                                  "DRAM IFMAP", "DRAM Filter", "DRAM OFMAP"};

double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

std::string computeCells(const ArrayJob& job, const ArrayCost& cost, const ArrayDesign& design)
{
    const Tiling& tiling = cost.tiling;
    const auto cells = static_cast<double>(design.cells());
    const auto macs = static_cast<double>(cost.macs);
    const auto tiles = static_cast<double>(tiling.tiles());
    auto busyCycles = static_cast<double>(cost.computeCycles);
    if (design.convention == Convention::ScaleSim) {
        // For this one percentage, SCALE-Sim counts the columns' skew twice in ws and is.
        const std::int64_t extra = cost.dataflow == Dataflow::OutputStationary ? 0 : design.shape.columns - 1;
        busyCycles =
            static_cast<double>(job.products()) * tiles * static_cast<double>(checkedAdd(tiling.tileCycles, extra));
    }
    return fmt::format(" {0}, {0}, {1}, {2}, {3}, {4},", cost.totalCycles(), cost.stallCycles,
                       ratio(100 * macs, cells * static_cast<double>(cost.totalCycles())),
                       ratio(100 * static_cast<double>(tiling.alongRows * tiling.alongColumns),
                             tiles * cells / static_cast<double>(design.arrays)),
                       ratio(100 * macs, cells * busyCycles));
}

} // namespace

std::vector<OutputFile> scaleSimReports(const NetworkPlan& plan, const NetworkCost& cost, const ArrayDesign& design)
{
    std::string compute = "LayerID, Total Cycles (incl. prefetch), Total Cycles, Stall Cycles, Overall Util %, "
                          "Mapping Efficiency %, Compute Util %,";
    std::string bandwidth = "LayerID, Avg IFMAP SRAM BW, Avg FILTER SRAM BW, Avg OFMAP SRAM BW, Avg IFMAP DRAM BW, "
                            "Avg FILTER DRAM BW, Avg OFMAP DRAM BW,";
    std::string access = "LayerID,";
    for (const std::string_view stream : streams) {
        access += fmt::format(" {0} Start Cycle, {0} Stop Cycle, {0} {1},", stream,
                              stream.ends_with("OFMAP") ? "Writes" : "Reads");
    }
    for (std::size_t index = 0; index < cost.layers.size(); ++index) {
        const ArrayCost& layer = cost.layers[index].array;
        const std::string start = fmt::format("\n{},", index);
        compute += start + computeCells(plan.jobs[plan.arraySteps[index].job], layer, design);
        bandwidth += start;
        access += start;
        for (const std::int64_t words : {layer.sram.ifmapReads, layer.sram.filterReads, layer.sram.ofmapWrites,
                                         layer.dram.ifmapReads, layer.dram.filterReads, layer.dram.ofmapWrites}) {
            bandwidth +=
                fmt::format(" {},", ratio(static_cast<double>(words), static_cast<double>(layer.totalCycles())));
            access += fmt::format(",, {},", words);
        }
    }
    return {{"COMPUTE_REPORT.csv", compute + "\n"},
            {"BANDWIDTH_REPORT.csv", bandwidth + "\n"},
            {"DETAILED_ACCESS_REPORT.csv", access + "\n"}};
}

} // namespace accelscope::systolic
