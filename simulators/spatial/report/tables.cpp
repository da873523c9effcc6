#include "simulators/spatial/report/tables.h"

#include "core/model/declarations.h"
#include "simulators/shared/machine/ledger.h"
#include "simulators/spatial/report/sparse_report.h"
#include "simulators/spatial/report/training_report.h"

namespace accelscope::spatial {
namespace {

/// The network and its layers have these columns in common.
template <typename Row>
struct TotalColumns {
    Column<Row> macs{{"macs", "MACs", "", "Multiply-accumulates."}, [](const Totals& row) { return row.macs; }};
    Column<Row> cycles{{"cycles", "Cycles", "", "For each layer, those of the MAC units or of the slowest level.",
                        Better::Lower, true},
                       [](const Totals& row) { return row.cycles; }};
    Column<Row> energy{{"energy_pj", "Energy", "pJ",
                        "Of the MACs, every access to a level, wires, leakage and the clock.", Better::Lower, true},
                       [](const Totals& row) { return row.energyPj; }};
    Column<Row> edp{{"edp", "Energy-delay product", "pJ x cycles", "Energy times cycles. Divide by the clock for J·s.",
                     Better::Lower},
                    [](const Totals& row) { return row.energyPj * static_cast<double>(row.cycles); }};
    Column<Row> utilization{{"utilization", "Utilisation", "share",
                             "MACs, other than skipped ones, over all MAC units times cycles.", Better::Higher, true},
                            [](const Totals& row) { return row.utilization; }};
    Column<Row> gap{{"optimality_gap", "Optimality gap", "share",
                     "How far the objective lies above a proved lower bound, as a share of that bound: 0 when it is "
                     "proved best within `proof_space`. A given schedule has none.",
                     Better::Lower, true},
                    [](const Totals& row) { return row.gap; }};
    Column<Row> mapspace{{"proof_space", "Gap holds with", "",
                          "The constraints, of the architecture and of `constraints`, within which the gap holds. A "
                          "schedule that breaks them may do better.",
                          Better::Neither, true},
                         [](const Totals& row) { return row.mapspace; }};
};

Columns<ProgressRow> progressColumns(Metric until)
{
    return {{std::move(until), [](auto& row) { return row.until; }},
            {{"best", "Best so far", "", "The objective, in cycles, pJ or their product, summed over the layers.",
              Better::Lower},
             [](auto& row) { return row.best; }},
            {{"bound", "Lower bound", "", "No schedule does better, as far as the search had proved by then."},
             [](auto& row) { return row.bound; }}};
}

ResultSchema declareResults()
{
    const Metric layer{"layer", "Layer", "", "The layer's name."};
    const Metric level{"level", "Level", "", "The storage level, or the MAC units."};
    const Metric tensor{"tensor", "Tensor", "", "Weights, Inputs or Outputs."};
    const Metric intensity{"intensity", "Intensity", "MACs/word", "MACs for each word to or from the outermost level."};
    const Metric rate{"macs_per_cycle", "Throughput", "MACs/cycle", "MACs over cycles.", Better::Higher};
    const TotalColumns<NetworkRow> all;
    const TotalColumns<LayerRow> each;
    ResultSchema schema;
    schema.metrics = {
        {{"latency_ms", "Latency", "ms", "Of all layers, one after another.", Better::Lower, true},
         [](auto& row) { return row.latencyMs; }},
        all.cycles,
        all.energy,
        {{"area_mm2", "Area", "mm²", "Of the chip, without its DRAM and pads.", Better::Lower, true},
         [](auto& row) { return row.areaMm2; }},
        all.edp,
        all.utilization,
        all.macs,
        {{"dram_words", "DRAM traffic", "words", "Read from and written to the outermost level.", Better::Lower},
         [](auto& row) { return row.dramWords; }},
        {{"evaluations", "Evaluations", "",
          "Steps of all searches: schedules costed, or for `exact`, also partial ones."},
         [](auto& row) { return row.evaluations; }},
        all.gap,
        all.mapspace,
        {{"layers_left_out", "Layers left out", "",
          "Those without MACs, such as pooling and sums. `vector_lanes` costs them."},
         [](auto& row) { return row.layersLeftOut; }}};
    schema.layers = {
        "layers",
        "Layers",
        "Each compute layer with its schedule, and each other layer that is costed.",
        {{layer, [](auto& row) { return row.layer; }},
         each.macs,
         each.cycles,
         each.energy,
         each.edp,
         each.utilization,
         {{"limited_by", "Limited by", "",
           "The level whose bandwidth sets the cycles, or else the MAC units or the vector unit."},
          [](auto& row) { return row.limitedBy; }},
         {intensity, [](auto& row) { return row.point.intensity > 0 ? Value(row.point.intensity) : Value(); }},
         {rate, [](auto& row) { return row.point.macsPerCycle; }},
         each.gap,
         {{"distinct", "Distinct", "", "False if an earlier layer has the same shape and schedule."},
          [](auto& row) { return row.isDistinct; }},
         {{"loop_nest", "Schedule", "", "In the short form that the parameter `schedule` takes."},
          [](auto& row) { return row.loopNest; }},
         each.mapspace}};
    schema.levels = {
        "levels",
        "Levels",
        "Timeloop's counts, for one instance: under uneven tiles the mean one, rounded up. A tensor that bypasses a "
        "level has no row.",
        {{layer, [](auto& row) { return row.layer; }},
         {level, [](auto& row) { return row.level; }},
         {tensor, [](auto& row) { return row.tensor; }},
         {{"tile", "Tile", "words", "The tensor's words that the level holds at one time."},
          [](auto& row) { return row.cost.tile; }},
         {{"instances", "Instances", "", "Of the level that are in use."}, [](auto& row) { return row.instances; }},
         {{"reads", "Reads", "words", "For the levels below, and of partial sums to add to.", Better::Lower},
          [](auto& row) { return row.cost.reads; }},
         {{"fills", "Fills", "words", "Written from above.", Better::Lower}, [](auto& row) { return row.cost.fills; }},
         {{"updates", "Updates", "words", "Partial sums written from below.", Better::Lower},
          [](auto& row) { return row.cost.updates; }},
         {{"energy_pj", "Energy", "pJ", "Of these accesses in all instances, without wires and leakage.",
           Better::Lower},
          [](auto& row) { return row.energyPj; }}},
        3};
    schema.energy = {"energy",
                     "Energy",
                     "By level and tensor, over all layers. Leakage, wires and the clock have rows of their own.",
                     {{level, [](auto& row) { return row.level; }},
                      {tensor, [](auto& row) { return row.tensor; }},
                      {all.energy.metric, [](auto& row) { return row.energyPj; }},
                      {{"estimated", "Estimated", "",
                        "The energy comes from our technology model, or is a given one that `scale` has grown."},
                       [](auto& row) { return row.isEstimated; }}},
                     2};
    schema.roof = {
        "roof",
        "Roof",
        "The most that the MAC units and the outermost level's bandwidth allow.",
        {{intensity, [](auto& row) { return row.intensity; }}, {rate, [](auto& row) { return row.macsPerCycle; }}}};
    schema.space = {"space",
                    "Size of the space",
                    "How many schedules `ceiba` or `ppo` chooses among, estimated by importance sampling.",
                    {layer,
                     {"cut", "Bounds", "", "Which bounds cut the space."},
                     {"log10_schedules", "Schedules (log10)", "", "The common logarithm of their number."}},
                    2};
    schema.progress = {"progress", "Progress by steps", "The best so far, after so many steps for each layer.",
                       progressColumns({"step", "Steps", "", "For each layer."})};
    schema.progressTime = {"progress_time", "Progress by time",
                           "The best so far, after so much processor time for each layer. It does not replay.",
                           progressColumns({"time_s", "Time", "s", "Processor time for each layer."})};
    return schema;
}

} // namespace

std::vector<TableDeclaration> ResultSchema::tables() const
{
    return concatenated<TableDeclaration>(
        {{layers.declaration(), levels.declaration(), energy.declaration(), roof.declaration()},
         Ledger::declaredTables(),
         {space, progress.declaration(), progressTime.declaration()},
         trainingTables(),
         sparseTables()});
}

const ResultSchema& resultSchema()
{
    static const ResultSchema schema = declareResults();
    return schema;
}

} // namespace accelscope::spatial
