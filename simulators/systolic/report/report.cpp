#include "simulators/systolic/report/report.h"

#include "core/base/collections.h"
#include "core/model/columns.h"
#include "core/model/declarations.h"
#include "simulators/systolic/report/machine.h"

#include <algorithm>
#include <cmath>

namespace accelscope::systolic {
namespace {

double real(std::int64_t count)
{
    return static_cast<double>(count);
}

/// A compute layer or the whole network, with all that its metrics need.
struct Measured {
    const Cost& cost;
    const Accelerator& accelerator;
    double areaMm2 = 0;
    const Layer* layer = nullptr; ///< null for the whole network
    std::int64_t batch = 1;

    /// It is not finite if the array has no DRAM traffic.
    [[nodiscard]] double intensity() const { return 8 * real(cost.array.macs) / real(cost.array.dram.bits); }
};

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
    const double total = real(array.totalCycles());
    const double useful = real(array.macs) / real(m.accelerator.design.cells());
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
    if (array.transferCycles > array.computeCycles) {
        return "bandwidth";
    }
    const CycleSplit shares = sharesOf(m);
    const std::array values{shares.useful, shares.unusedCells, shares.fillAndDrain, shares.stalls};
    constexpr std::array names{"compute", "unused cells", "fill and drain", "bandwidth"};
    return names.at(static_cast<std::size_t>(std::ranges::max_element(values) - values.begin()));
}

struct VectorRow {
    const std::string& op;
    const VectorCost& cost;
};

struct ComponentRow {
    Component component = Component::Array;
    double amount = 0;
};

struct RoofPoint {
    double intensity = 0;
    double tops = 0;
};

/// The metrics and tables, each with how to read it.
struct Reported {
    using enum Better;

    /// Both a layer and the whole network have these, so each is a metric and a column of `layers`.
    Columns<Measured> costs{
        {{"total_cycles", "Total cycles", "", "The array's compute and stall cycles.", Lower, true},
         [](auto& m) { return m.cost.array.totalCycles(); }},
        {{"compute_cycles", "Compute cycles", "", "What the array takes if operands always arrive on time.", Lower},
         [](auto& m) { return m.cost.array.computeCycles; }},
        {{"stall_cycles", "Stall cycles", "", "The array waits for DRAM, the first fetch and last write included.",
          Lower},
         [](auto& m) { return m.cost.array.stallCycles; }},
        {{"vector_cycles", "Vector cycles", "",
          "Of softmax, normalisation, pooling, element-wise layers and copies. They are not in the total cycles.",
          Lower},
         [](auto& m) { return m.cost.vector.cycles; }},
        {{"latency_ms", "Latency", "ms", "Of the whole batch: the total and the vector cycles.", Lower, true},
         [](auto& m) { return m.accelerator.milliseconds(m.cost.elapsedCycles()); }},
        {{"macs", "MACs", "", "Multiply-accumulates."}, [](auto& m) { return m.cost.array.macs; }},
        {{"utilization", "Utilisation", "share", "MACs over cells times total cycles.", Higher, true},
         [](auto& m) { return sharesOf(m).useful; }},
        {{"lost_unused_cells", "Unused cells", "share", "Utilisation lost to tiles that do not fill the array.", Lower},
         [](auto& m) { return sharesOf(m).unusedCells; }},
        {{"lost_fill_drain", "Fill and drain", "share", "Utilisation lost to loading, skew and draining.", Lower},
         [](auto& m) { return sharesOf(m).fillAndDrain; }},
        {{"lost_stalls", "Stalls", "share", "Utilisation lost to waiting for DRAM.", Lower},
         [](auto& m) { return sharesOf(m).stalls; }},
        {{"bound", "Bound by", "",
          "Bandwidth if transfers take longer than computing; otherwise the largest share of the cells' time."},
         [](auto& m) { return bound(m); }},
        {{"tops", "Performance", "TOPS", "Tera-operations a second over the total cycles, with a MAC as two.", Higher},
         [](auto& m) {
             return 2 * real(m.cost.array.macs) / real(m.cost.array.totalCycles()) * m.accelerator.clockMhz / 1e6;
         }},
        {{"intensity", "Operational intensity", "MACs/byte", "MACs for each byte of the array's DRAM traffic.", Higher},
         [](auto& m) { return m.intensity(); }},
        {{"sram_ifmap_reads", "SRAM input reads", "words", "Fed to the array, a convolution's padding included.",
          Lower},
         [](auto& m) { return m.cost.array.sram.ifmapReads; }},
        {{"sram_filter_reads", "SRAM filter reads", "words", "Weights or second operands fed to the array.", Lower},
         [](auto& m) { return m.cost.array.sram.filterReads; }},
        {{"sram_ofmap_writes", "SRAM output writes", "words", "Results and partial sums that leave the array.", Lower},
         [](auto& m) { return m.cost.array.sram.ofmapWrites; }},
        {{"sram_ofmap_reads", "SRAM output reads", "words", "Partial sums read to be added to.", Lower},
         [](auto& m) { return m.cost.array.sram.ofmapReads; }},
        {{"dram_ifmap_reads", "DRAM input reads", "words", "With what is fetched again because it did not fit.", Lower},
         [](auto& m) { return m.cost.array.dram.ifmapReads; }},
        {{"dram_filter_reads", "DRAM filter reads", "words", "Weights or second operands, such as a key-value cache.",
          Lower},
         [](auto& m) { return m.cost.array.dram.filterReads; }},
        {{"dram_ofmap_writes", "DRAM output writes", "words", "Results, and partial sums that did not fit.", Lower},
         [](auto& m) { return m.cost.array.dram.ofmapWrites; }},
        {{"dram_ofmap_reads", "DRAM output reads", "words", "Partial sums read back.", Lower},
         [](auto& m) { return m.cost.array.dram.ofmapReads; }},
        {{"dram_bytes", "DRAM traffic", "B", "The array's reads and writes together.", Lower},
         [](auto& m) { return ceilDiv(m.cost.array.dram.bits, 8); }},
        {{"vector_dram_bytes", "Vector DRAM traffic", "B", "The vector unit's own reads and writes.", Lower},
         [](auto& m) { return ceilDiv(m.cost.vector.dramBits, 8); }},
        {{"energy_pj", "Energy", "pJ", "Of the whole batch, with DRAM, wires, leakage and the clock.", Lower, true},
         [](auto& m) { return m.cost.energyPj.total(); }},
        {{"area_mm2", "Area", "mm²", "Of the array, the SRAMs and the vector unit.", Lower, true},
         [](auto& m) { return m.areaMm2; }},
        {{"dram_ms", "DRAM time", "ms", "In which DRAM is busy with the array's traffic.", Lower},
         [](auto& m) { return m.accelerator.milliseconds(m.cost.array.transferCycles); }}};

    [[nodiscard]] Metric like(std::string_view name) const
    {
        return findBy(costs, name, [](auto& column) -> auto& { return column.metric.name; })->metric;
    }
    [[nodiscard]] Columns<ComponentRow> byComponent(std::string_view amount) const
    {
        return {{{"component", "Component", "", "A part of the accelerator."},
                 [](auto& row) { return componentName(row.component); }},
                {like(amount), [](auto& row) { return row.amount; }}};
    }

    Columns<Measured> metrics = concatenated<Column<Measured>>(
        {costs, {{{"samples_per_s", "Throughput", "samples/s", "The batch over the latency.", Higher}, [](auto& m) {
                      return 1e3 * real(m.batch) / m.accelerator.milliseconds(m.cost.elapsedCycles());
                  }}}});

    Columns<Measured> layerKeys{{{"layer", "Layer", "", "Its name."}, [](auto& m) { return m.layer->name; }},
                                {{"kind", "Kind", "", "What it does."}, [](auto& m) { return layerClass(*m.layer); }},
                                {{"layer_dataflow", "Dataflow", "", "The one that this layer runs under."},
                                 [](auto& m) { return dataflowName(m.cost.array.dataflow); }}};
    TableOf<Measured> layers{"layers", "Layers", "Each compute layer, with the vector layers that follow it.",
                             concatenated({layerKeys, costs})};

    TableOf<VectorRow> vector{
        "vector",
        "Vector unit",
        "Its work by operator.",
        {{{"op", "Operator", "", "ONNX's name for it."}, [](auto& row) { return row.op; }},
         {{"layer_count", "Layers", "", "How many have this operator."}, [](auto& row) { return row.cost.layers; }},
         {{"operations", "Operations", "", "One takes a lane for a cycle."},
          [](auto& row) { return row.cost.operations; }},
         {like("vector_cycles"), [](auto& row) { return row.cost.cycles; }},
         {like("vector_dram_bytes"), [](auto& row) { return ceilDiv(row.cost.dramBits, 8); }}}};

    TableOf<ComponentRow> energy{"energy", "Energy", "By component.", byComponent("energy_pj")};
    TableOf<ComponentRow> area{"area", "Area", "By component.", byComponent("area_mm2")};
    TableOf<RoofPoint> roof{"roof",
                            "Roof",
                            "The most that the array and the bandwidth allow.",
                            {{like("intensity"), [](auto& point) { return point.intensity; }},
                             {like("tops"), [](auto& point) { return point.tops; }}}};
};

const Reported& reported()
{
    static const Reported all;
    return all;
}

std::vector<ComponentRow> componentsUpTo(Component last, const ByComponent& amounts)
{
    std::vector<ComponentRow> rows;
    for (std::size_t index = 0; index <= static_cast<std::size_t>(last); ++index) {
        rows.push_back({static_cast<Component>(index), amounts.values[index]});
    }
    return rows;
}

/// The roofline is that of Williams et al., CACM 2009. It runs a little past the layers, and past the ridge.
std::vector<RoofPoint> roofOver(const std::vector<Measured>& layers, const Accelerator& accelerator)
{
    const auto cells = static_cast<double>(accelerator.design.cells());
    const double ridge = accelerator.bytesPerCycle ? cells / *accelerator.bytesPerCycle : 0;
    std::vector<double> intensities(ridge > 0 ? 1 : 0, ridge);
    for (const Measured& layer : layers) {
        if (const double intensity = layer.intensity(); std::isfinite(intensity)) {
            intensities.push_back(intensity);
        }
    }
    if (intensities.empty()) {
        return {};
    }
    const double peakTops = 2 * cells * accelerator.clockMhz / 1e6;
    const auto [lowest, highest] = std::ranges::minmax(intensities);
    std::vector<RoofPoint> points;
    for (const double intensity : {lowest / 1.5, ridge, highest * 1.5}) {
        if (intensity > 0) {
            points.push_back({intensity, intensity < ridge ? peakTops * intensity / ridge : peakTops});
        }
    }
    return points;
}

} // namespace

Descriptor withResults(Descriptor descriptor)
{
    const Reported& all = reported();
    descriptor.metrics = declaredMetrics(all.metrics);
    descriptor.tables =
        concatenated<TableDeclaration>({{all.layers.declaration(), all.vector.declaration(), all.energy.declaration(),
                                         all.area.declaration(), all.roof.declaration()},
                                        Ledger::declaredTables()});
    return descriptor;
}

Result report(const Config& config, const NetworkCost& cost)
{
    const double areaMm2 = cost.chip.areaMm2().total();
    std::vector<Measured> layers;
    for (const ArrayStep& step : config.plan->arraySteps) {
        layers.push_back(
            {cost.layers[layers.size()], config.accelerator, areaMm2, &config.workload->layers[step.layer]});
    }
    std::vector<VectorRow> operators;
    for (const std::string& op : config.plan->vectorOperators) {
        operators.push_back({op, cost.vectorOperators[operators.size()]});
    }

    const Reported& all = reported();
    Result result;
    setMetrics(result.metrics, all.metrics, {cost.total, config.accelerator, areaMm2, nullptr, config.workload->batch});
    result.tables.push_back(all.layers.of(layers));
    result.tables.push_back(all.vector.of(operators));
    result.tables.push_back(all.energy.of(componentsUpTo(Component::Wires, cost.total.energyPj)));
    result.tables.push_back(all.area.of(componentsUpTo(Component::VectorUnit, cost.chip.areaMm2())));
    result.tables.push_back(all.roof.of(roofOver(layers, config.accelerator)));
    ledgerOf(config.accelerator, cost.chip, cost.total).addTablesTo(result);
    return result;
}

} // namespace accelscope::systolic
