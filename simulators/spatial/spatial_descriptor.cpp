#include "simulators/spatial/spatial_descriptor.h"

#include "core/model/declarations.h"

namespace accelscope::spatial {
namespace {

constexpr const char* figures = R"(
- {name: energy, title: Energy by level and tensor, kind: stacked, table: energy, x: level, y: energy_pj, series: tensor}
- name: roofline
  title: Roofline
  kind: scatter
  table: layers
  x: intensity
  y: macs_per_cycle
  log_x: true
  log_y: true
  overlays: [{mark: line, label: Roof, table: roof, x: intensity, y: macs_per_cycle}]
- {name: totals, title: Latency and energy, kind: bar, y: [latency_ms, energy_pj]}
- {name: loops, title: Loop nest, tab: Schedule, kind: diagram, table: loops}
- {name: hierarchy, title: Buffers and their traffic, tab: Hardware, kind: diagram, table: hierarchy}
- {name: array, title: The array in use, tab: Hardware, kind: diagram, table: array}
- {name: layers, title: Cycles by layer, tab: Layers, kind: bar, table: layers, filter: distinct, x: layer, y: cycles, top: 32}
- {name: utilization, title: Utilisation by layer, tab: Layers, kind: bar, table: layers, filter: distinct, x: layer, y: utilization, top: 32}
- name: speedup
  title: Speed-up by layer
  tab: Layers
  kind: bar
  table: layers
  filter: distinct
  x: layer
  y: cycles
  normalize: speedup
  summary: true
- name: progress
  title: Best so far, by steps
  tab: Search
  kind: line
  table: progress
  x: step
  y: best
  steps: true
  errors: band
  log_x: true
  log_y: true
  overlays: [{mark: dashed, label: Lower bound, table: progress, x: step, y: bound}]
- name: progress-time
  title: Best so far, by time
  tab: Search
  kind: line
  table: progress_time
  x: time_s
  y: best
  steps: true
  errors: band
  log_x: true
  log_y: true
  overlays: [{mark: dashed, label: Lower bound, table: progress_time, x: time_s, y: bound}]
- {name: space, title: The space before and after bounds, tab: Search, kind: bar, table: space, x: layer, y: log10_schedules, series: cut, top: 12}
)";

std::vector<Metric> metrics()
{
    return {
        {"latency_ms", "Latency", "ms", "Of all layers, one after another.", Better::Lower, true},
        {"cycles", "Cycles", "", "For each layer, those of the MAC units or of the slowest level.", Better::Lower,
         true},
        {"energy_pj", "Energy", "pJ", "Of the MACs and of every access to a level. Wires are free.", Better::Lower,
         true},
        {"edp", "Energy-delay product", "pJ x cycles", "Energy times cycles.", Better::Lower},
        {"utilization", "Utilisation", "share", "MACs over all MAC units times cycles.", Better::Higher, true},
        {"macs", "MACs", "", "Multiply-accumulates."},
        {"dram_words", "DRAM traffic", "words", "Read from and written to the outermost level.", Better::Lower},
        {"evaluations", "Evaluations", "",
         "Steps of all searches: schedules costed, or for `exact`, also partial ones."},
        {"optimality_gap", "Optimality gap", "share",
         "How far the objective lies above a proved lower bound, as a share of that bound: 0 when it is proved best. A "
         "given schedule has none.",
         Better::Lower, true}};
}

std::vector<TableDeclaration> tables(const Descriptor& descriptor)
{
    const auto metric = [&](std::string_view name) { return *descriptor.findMetric(name); };
    const Metric layer{"layer", "Layer", "", "The layer's name."};
    const Metric level{"level", "Level", "", "The storage level, or the MAC units."};
    const Metric tensor{"tensor", "Tensor", "", "Weights, Inputs or Outputs."};
    const Metric intensity{"intensity", "Intensity", "MACs/word", "MACs for each word to or from the outermost level."};
    const Metric rate{"macs_per_cycle", "Throughput", "MACs/cycle", "MACs over cycles.", Better::Higher};
    const Metric best{"best", "Best so far", "",
                      "The objective, in cycles, pJ or their product, summed over the layers.", Better::Lower};
    const Metric bound{"bound", "Lower bound", "", "No schedule does better, as far as the search had proved by then."};
    return {
        {"layers",
         "Layers",
         "Each compute layer with its schedule.",
         {layer,
          metric("macs"),
          metric("cycles"),
          metric("energy_pj"),
          metric("edp"),
          metric("utilization"),
          {"limited_by", "Limited by", "", "The level whose bandwidth sets the cycles, or else the MAC units."},
          intensity,
          rate,
          metric("optimality_gap"),
          {"distinct", "Distinct", "", "False if an earlier layer has the same shape and schedule."},
          {"loop_nest", "Schedule", "", "In the short form that the parameter `schedule` takes."}}},
        {"levels",
         "Levels",
         "Timeloop's counts, for one instance. A tensor that bypasses a level has no row.",
         {layer,
          level,
          tensor,
          {"tile", "Tile", "words", "The tensor's words that the level holds at one time."},
          {"instances", "Instances", "", "Of the level that are in use."},
          {"reads", "Reads", "words", "For the levels below, and of partial sums to add to.", Better::Lower},
          {"fills", "Fills", "words", "Written from above.", Better::Lower},
          {"updates", "Updates", "words", "Partial sums written from below.", Better::Lower},
          {"energy_pj", "Energy", "pJ", "Of all instances.", Better::Lower}},
         3},
        {"energy",
         "Energy",
         "By level and tensor, over all layers.",
         {level,
          tensor,
          metric("energy_pj"),
          {"estimated", "Estimated", "",
           "The architecture file gave no energy here, so it comes from our table by size."}},
         2},
        {"roof", "Roof", "The most that the MAC units and the outermost level's bandwidth allow.", {intensity, rate}},
        {"space",
         "Size of the space",
         "How many schedules `ceiba` chooses among, estimated from 200 random episodes.",
         {layer,
          {"cut", "Bounds", "", "Which bounds cut the space."},
          {"log10_schedules", "Schedules (log10)", "", "The common logarithm of their number."}},
         2},
        {"progress",
         "Progress by steps",
         "The best so far, after so many steps for each layer.",
         {{"step", "Steps", "", "For each layer."}, best, bound}},
        {"progress_time",
         "Progress by time",
         "The best so far, after so much processor time for each layer. It does not replay.",
         {{"time_s", "Time", "s", "Processor time for each layer."}, best, bound}}};
}

} // namespace

Descriptor makeDescriptor()
{
    Descriptor descriptor{
        .id = "spatial",
        .title = "Spatial arrays",
        .question = "How should each layer's loops be tiled, ordered and spread over the array, and at what cost?",
        .modelVersion = 1,
        .parameters = declareParameters(),
        .metrics = metrics(),
        .figures = figures};
    descriptor.tables = tables(descriptor);
    return descriptor;
}

Table emptyTable(std::string_view name)
{
    static const Descriptor descriptor = makeDescriptor();
    return declaredTable(descriptor, name);
}

} // namespace accelscope::spatial
