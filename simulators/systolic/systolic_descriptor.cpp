#include "simulators/systolic/systolic_descriptor.h"

#include "simulators/systolic/report/measures.h"

#include <algorithm>

namespace accelscope::systolic {
namespace {

constexpr const char* figures = R"(
- {name: sweep, title: Latency and energy, kind: line, y: [latency_ms, energy_pj]}
- {name: shapes, title: Cycles by array shape, kind: heatmap, x: cols, y: rows, z: total_cycles, values: true}
- {name: cycles, title: Cycles per layer, kind: stacked, table: layers, x: layer,
   y: [compute_cycles, stall_cycles, vector_cycles], y_label: Cycles, top: 60}
- name: roofline
  title: Roofline
  kind: scatter
  table: layers
  x: intensity
  y: tops
  log_x: true
  log_y: true
  overlays:
    - {mark: line, label: Roof, table: roof, x: intensity, y: tops}
- {name: energy, title: Energy by component, kind: stacked, table: energy, y: energy_pj, series: component}
- {name: utilization, title: Where the cells' time goes, tab: Utilisation, kind: stacked,
   y: [utilization, lost_unused_cells, lost_fill_drain, lost_stalls], y_label: Share of the cells' time}
- {name: layer-utilization, title: Utilisation per layer, tab: Utilisation, kind: stacked, table: layers, x: layer,
   y: [utilization, lost_unused_cells, lost_fill_drain, lost_stalls], y_label: Share of the cells' time}
- {name: traffic, title: DRAM traffic per layer, tab: Memory and area, kind: stacked, table: layers, x: layer,
   y: [dram_ifmap_reads, dram_filter_reads, dram_ofmap_writes, dram_ofmap_reads], y_label: DRAM traffic, top: 60}
- {name: area, title: Area by component, tab: Memory and area, kind: stacked, table: area, y: area_mm2,
   series: component}
)";

std::vector<TableDeclaration> tables(const std::vector<Metric>& measured)
{
    const auto same = [&measured](std::string_view name) { return *std::ranges::find(measured, name, &Metric::name); };
    const Metric component{"component", "Component", "", "A part of the accelerator."};
    TableDeclaration layers{"layers",
                            "Layers",
                            "Each compute layer, with the vector layers that follow it.",
                            {{"layer", "Layer", "", "Its name."},
                             {"kind", "Kind", "", "What it does."},
                             {"layer_dataflow", "Dataflow", "", "The one that this layer runs under."}}};
    layers.columns.insert(layers.columns.end(), measured.begin(), measured.end());
    return {layers,
            {"vector",
             "Vector unit",
             "Its work by operator.",
             {{"op", "Operator", "", "ONNX's name for it."},
              {"layer_count", "Layers", "", "How many have this operator."},
              {"operations", "Operations", "", "One takes a lane for a cycle."},
              same("vector_cycles"),
              same("vector_dram_bytes")}},
            {"energy", "Energy", "By component.", {component, same("energy_pj")}},
            {"area", "Area", "By component.", {component, same("area_mm2")}},
            {"roof", "Roof", "The most that the array and the bandwidth allow.", {same("intensity"), same("tops")}}};
}

} // namespace

Descriptor makeDescriptor()
{
    Descriptor descriptor{.id = "systolic",
                          .title = "Systolic array",
                          .question = "How fast does a TPU-style array run this network, and what holds it back?",
                          .modelVersion = 1,
                          .parameters = declareParameters(),
                          .figures = figures};
    for (const Measure& measure : measures()) {
        descriptor.metrics.push_back(measure.metric);
    }
    descriptor.tables = tables(descriptor.metrics);
    descriptor.metrics.push_back(
        {"samples_per_s", "Throughput", "samples/s", "The batch over the latency.", Better::Higher});
    return descriptor;
}

} // namespace accelscope::systolic
