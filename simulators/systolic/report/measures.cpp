#include "simulators/systolic/report/measures.h"

#include <algorithm>

namespace accelscope::systolic {
namespace {

double real(std::int64_t count)
{
    return static_cast<double>(count);
}

/// The array's cycles, split by what its cells do in them.
struct CycleSplit {
    double useful = 0;
    double unusedCells = 0;
    double fillAndDrain = 0;
    double stalls = 0;
};

CycleSplit sharesOf(const Measured& m)
{
    const ArrayCost& array = m.cost.array;
    const ArrayShape shape = m.accelerator.design.shape;
    const double total = real(array.totalCycles());
    const double useful = real(array.macs) / real(shape.rows * shape.columns);
    return {useful / total, std::max(real(array.streamCycles) - useful, 0.0) / total,
            real(array.computeCycles - array.streamCycles) / total, real(array.stallCycles) / total};
}

Value bound(const Measured& m)
{
    if (m.cost.array.totalCycles() == 0) {
        return {};
    }
    // If transfers take longer than computing, no gain in the array can make up for them.
    const ArrayCost& array = m.cost.array;
    if (m.accelerator.design.channel.cyclesFor(array.dram.bits) > array.computeCycles) {
        return "bandwidth";
    }
    const CycleSplit shares = sharesOf(m);
    const std::array values{shares.useful, shares.unusedCells, shares.fillAndDrain, shares.stalls};
    constexpr std::array names{"compute", "unused cells", "fill and drain", "bandwidth"};
    return names.at(static_cast<std::size_t>(std::ranges::max_element(values) - values.begin()));
}

std::vector<Measure> timeMeasures()
{
    using enum Better;
    return {
        {{"total_cycles", "Total cycles", "", "The array's compute and stall cycles.", Lower, true},
         [](const Measured& m) -> Value { return m.cost.array.totalCycles(); }},
        {{"compute_cycles", "Compute cycles", "", "What the array takes if operands always arrive on time.", Lower},
         [](const Measured& m) -> Value { return m.cost.array.computeCycles; }},
        {{"stall_cycles", "Stall cycles", "", "The array waits for DRAM, the first fetch and last write included.",
          Lower},
         [](const Measured& m) -> Value { return m.cost.array.stallCycles; }},
        {{"vector_cycles", "Vector cycles", "",
          "Of softmax, normalisation, pooling, element-wise layers and copies. They are not in the total cycles.",
          Lower},
         [](const Measured& m) -> Value { return m.cost.vector.cycles; }},
        {{"latency_ms", "Latency", "ms", "Of the whole batch: the total and the vector cycles.", Lower, true},
         [](const Measured& m) -> Value { return m.accelerator.milliseconds(m.cost.elapsedCycles()); }},
        {{"macs", "MACs", "", "Multiply-accumulates."}, [](const Measured& m) -> Value { return m.cost.array.macs; }},
        {{"utilization", "Utilisation", "share", "MACs over cells times total cycles.", Higher, true},
         [](const Measured& m) -> Value { return sharesOf(m).useful; }},
        {{"lost_unused_cells", "Unused cells", "share", "Utilisation lost to tiles that do not fill the array.", Lower},
         [](const Measured& m) -> Value { return sharesOf(m).unusedCells; }},
        {{"lost_fill_drain", "Fill and drain", "share", "Utilisation lost to loading, skew and draining.", Lower},
         [](const Measured& m) -> Value { return sharesOf(m).fillAndDrain; }},
        {{"lost_stalls", "Stalls", "share", "Utilisation lost to waiting for DRAM.", Lower},
         [](const Measured& m) -> Value { return sharesOf(m).stalls; }},
        {{"bound", "Bound by", "",
          "Bandwidth if transfers take longer than computing; otherwise the largest share of the cells' time."},
         bound},
        {{"tops", "Performance", "TOPS", "Tera-operations a second over the total cycles, with a MAC as two.", Higher},
         [](const Measured& m) -> Value { return m.tops(); }},
        {{"intensity", "Operational intensity", "MACs/byte", "MACs for each byte of the array's DRAM traffic.", Higher},
         [](const Measured& m) -> Value { return m.intensity(); }},
    };
}

std::vector<Measure> trafficMeasures()
{
    using enum Better;
    return {
        {{"sram_ifmap_reads", "SRAM input reads", "words", "Fed to the array, a convolution's padding included.",
          Lower},
         [](const Measured& m) -> Value { return m.cost.array.sram.ifmapReads; }},
        {{"sram_filter_reads", "SRAM filter reads", "words", "Weights or second operands fed to the array.", Lower},
         [](const Measured& m) -> Value { return m.cost.array.sram.filterReads; }},
        {{"sram_ofmap_writes", "SRAM output writes", "words", "Results and partial sums that leave the array.", Lower},
         [](const Measured& m) -> Value { return m.cost.array.sram.ofmapWrites; }},
        {{"sram_ofmap_reads", "SRAM output reads", "words", "Partial sums read to be added to.", Lower},
         [](const Measured& m) -> Value { return m.cost.array.sram.ofmapReads; }},
        {{"dram_ifmap_reads", "DRAM input reads", "words", "With what is fetched again because it did not fit.", Lower},
         [](const Measured& m) -> Value { return m.cost.array.dram.ifmapReads; }},
        {{"dram_filter_reads", "DRAM filter reads", "words", "Weights or second operands, such as a key-value cache.",
          Lower},
         [](const Measured& m) -> Value { return m.cost.array.dram.filterReads; }},
        {{"dram_ofmap_writes", "DRAM output writes", "words", "Results, and partial sums that did not fit.", Lower},
         [](const Measured& m) -> Value { return m.cost.array.dram.ofmapWrites; }},
        {{"dram_ofmap_reads", "DRAM output reads", "words", "Partial sums read back.", Lower},
         [](const Measured& m) -> Value { return m.cost.array.dram.ofmapReads; }},
        {{"dram_bytes", "DRAM traffic", "B", "The array's reads and writes together.", Lower},
         [](const Measured& m) -> Value { return ceilDiv(m.cost.array.dram.bits, 8); }},
        {{"vector_dram_bytes", "Vector DRAM traffic", "B", "The vector unit's own reads and writes.", Lower},
         [](const Measured& m) -> Value { return ceilDiv(m.cost.vector.dramBits, 8); }},
        {{"energy_pj", "Energy", "pJ", "Of the whole batch, with DRAM and leakage.", Lower, true},
         [](const Measured& m) -> Value { return m.cost.energyPj.total(); }},
        {{"area_mm2", "Area", "mm²", "Of the array, the SRAMs and the vector unit.", Lower, true},
         [](const Measured& m) -> Value { return m.areaMm2; }},
    };
}

} // namespace

double Measured::tops() const
{
    return 2 * real(cost.array.macs) / real(cost.array.totalCycles()) * accelerator.clockMhz / 1e6;
}

double Measured::intensity() const
{
    return 8 * real(cost.array.macs) / real(cost.array.dram.bits);
}

const std::vector<Measure>& measures()
{
    static const std::vector<Measure> all = [] {
        std::vector<Measure> list = timeMeasures();
        const std::vector<Measure> traffic = trafficMeasures();
        list.insert(list.end(), traffic.begin(), traffic.end());
        return list;
    }();
    return all;
}

} // namespace accelscope::systolic
