#include "simulators/spatial/report/sparse_report.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/model/columns.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

struct SparseLayerRow {
    Value layer;
    Densities densities;
    Actions macs;
};

/// The words of a tensor at a level, or the entries of one of its ranks.
struct SparseLevelRow {
    Value layer;
    Value level;
    Value tensor;
    Value part;
    std::int64_t stored = 0;
    Value denseTile;
    Value entryBits;
    SparseAccesses accesses;
};

const TableOf<SparseLayerRow>& sparseLayers()
{
    static const TableOf<SparseLayerRow> table{
        "sparse_layers",
        "Zeros by layer",
        "What becomes of each layer's MACs, if the hardware makes use of zeros.",
        {{{"layer", "Layer", "", "The layer's name."}, [](auto& row) { return row.layer; }},
         {{"nonzero_weights", "Weight density", "share", "Of the weights that are not zero."},
          [](auto& row) { return row.densities[Weights].share; }},
         {{"nonzero_inputs", "Input density", "share", "Of the inputs that are not zero."},
          [](auto& row) { return row.densities[Inputs].share; }},
         {{"macs_actual", "Actual MACs", "", "That do work."}, [](auto& row) { return row.macs.actual; }},
         {{"macs_gated", "Gated MACs", "", "For which a unit idles."}, [](auto& row) { return row.macs.gated; }},
         {{"macs_skipped", "Skipped MACs", "", "That take no time."}, [](auto& row) { return row.macs.skipped; }}}};
    return table;
}

template <Actions SparseAccesses::* Access>
void addActionColumns(const std::string& name, Columns<SparseLevelRow>& columns)
{
    columns.push_back({{name + "_actual", "Actual " + name, "", "That take place."},
                       [](auto& row) { return (row.accesses.*Access).actual; }});
    columns.push_back({{name + "_gated", "Gated " + name, "", "That take only their time."},
                       [](auto& row) { return (row.accesses.*Access).gated; }});
    columns.push_back({{name + "_skipped", "Skipped " + name, "", "That take no time."},
                       [](auto& row) { return (row.accesses.*Access).skipped; }});
}

TableOf<SparseLevelRow> declareSparseLevels()
{
    Columns<SparseLevelRow> columns{
        {{"layer", "Layer", "", "The layer's name."}, [](auto& row) { return row.layer; }},
        {{"level", "Level", "", "The storage level."}, [](auto& row) { return row.level; }},
        {{"tensor", "Tensor", "", "Weights, Inputs or Outputs."}, [](auto& row) { return row.tensor; }},
        {{"part", "Part", "", "`data`, in words, or a rank of metadata (0 is innermost) with its format, in entries."},
         [](auto& row) { return row.part; }},
        {{"stored", "Stored", "", "For one tile."}, [](auto& row) { return row.stored; }},
        {{"dense_tile", "Dense tile", "words", "The tile with its zeros."}, [](auto& row) { return row.denseTile; }},
        {{"entry_bits", "Entry", "bits", "Of one entry of metadata."}, [](auto& row) { return row.entryBits; }}};
    addActionColumns<&SparseAccesses::reads>("reads", columns);
    addActionColumns<&SparseAccesses::fills>("fills", columns);
    addActionColumns<&SparseAccesses::updates>("updates", columns);
    return {"sparse_levels", "Zeros by level",
            "Data and metadata, for one instance. The zeros that compression removes are neither gated nor skipped.",
            std::move(columns), 4};
}

const TableOf<SparseLevelRow>& sparseLevels()
{
    static const TableOf<SparseLevelRow> table = declareSparseLevels();
    return table;
}

Actions repeatedActions(const Actions& actions, std::int64_t repeats)
{
    return {checkedMultiply(actions.actual, repeats), checkedMultiply(actions.gated, repeats),
            checkedMultiply(actions.skipped, repeats)};
}

void addSparseLevelRows(const Architecture& architecture, const NetworkLayer& layer, const Cost& cost,
                        const SparseCost& sparse, Table& table)
{
    const auto inAll = [&](const SparseAccesses& once) {
        return SparseAccesses{repeatedActions(once.reads, layer.repeats), repeatedActions(once.fills, layer.repeats),
                              repeatedActions(once.updates, layer.repeats)};
    };
    for (std::size_t level = 0; level < sparse.levels.size(); ++level) {
        for (const Tensor tensor : allTensors) {
            const SparseTensorCost& own = sparse.levels[level][tensor];
            if (own.denseTile == 0) {
                continue;
            }
            const std::string& name = architecture.levels[level].name;
            sparseLevels().addRow(table, {layer.name,
                                          name,
                                          tensorNames[tensor],
                                          "data",
                                          cost.levels[level].tensors[tensor].tile,
                                          own.denseTile,
                                          {},
                                          inAll(own.words)});
            for (std::size_t index = 0; index < own.ranks.size(); ++index) {
                const RankCost& rank = own.ranks[index];
                sparseLevels().addRow(table, {layer.name,
                                              name,
                                              tensorNames[tensor],
                                              fmt::format("rank {} ({})", index, rank.format),
                                              rank.stored,
                                              {},
                                              rank.entryBits,
                                              inAll(rank.accesses)});
            }
        }
    }
}

void warnOfLevelOddities(const Level& level, const SparseTensorCost& cost, bool isVersion3,
                         std::vector<std::string>& warnings)
{
    if (isVersion3 && std::ranges::any_of(cost.ranks, [](const RankCost& rank) {
            return rank.entryBits > 0 && rank.accesses.reads.skipped > 0;
        })) {
        addUnique(warnings, "as in Sparseloop v0.3, skipped metadata costs as much as if it were read");
    }
    if (!cost.ranks.empty() && level.sparse.metadata && level.sparse.metadata->readPj == 0) {
        addUnique(warnings, fmt::format("as in Sparseloop, the metadata of {} takes no energy, since the ERT has no "
                                        "metadata_read for it",
                                        level.name));
    }
}

void warnOfOddities(const Architecture& architecture, const SparseFeatures& features, const Schedule& schedule,
                    const SparseCost& cost, std::vector<std::string>& warnings)
{
    if (cost.timedMacs < cost.macs.actual + cost.macs.gated) {
        addUnique(warnings, "as in Sparseloop, MACs that a level's rule gates take no time, but real gating saves no "
                            "cycles. For the cycles of real hardware, set sparsity=gating");
    }
    for (const SparseRule& rule : features.rules) {
        if (!contains(schedule[rule.level].kept, rule.target)) {
            addUnique(warnings, fmt::format("as in Sparseloop, the rule for {} at {}, which they bypass, {}",
                                            tensorNames[rule.target], architecture.levels[rule.level].name,
                                            rule.target == Outputs ? "saves no access" : "acts on the level above"));
        }
    }
    if (features.spatial) {
        addUnique(warnings, "as in Sparseloop, spatial skipping fits more work on the array, but saves no access to "
                            "the tensors that it targets");
    }
    const bool isVersion3 = features.convention == SparseFeatures::Convention::Sparseloop3;
    for (std::size_t level = 0; level < schedule.size(); ++level) {
        if (isVersion3 && level != architecture.top() && contains(schedule[level].kept, Outputs)) {
            addUnique(warnings, "as in Sparseloop v0.3, a buffer pays for a fill at each output's first use");
        }
        for (const SparseTensorCost& own : cost.levels[level]) {
            warnOfLevelOddities(architecture.levels[level], own, isVersion3, warnings);
        }
    }
}

} // namespace

std::vector<TableDeclaration> sparseTables()
{
    return {sparseLayers().declaration(), sparseLevels().declaration()};
}

void addSparsity(const NetworkPlan& plan, std::span<const Cost> costs, Result& result)
{
    if (std::ranges::none_of(costs, [](const Cost& cost) { return cost.sparse.has_value(); })) {
        return;
    }
    const Architecture& architecture = plan.config.hardware.architecture;
    Table layers = sparseLayers().empty();
    Table levels = sparseLevels().empty();
    for (std::size_t index = 0; index < plan.taskOfLayer.size(); ++index) {
        plan.checkpoint();
        const NetworkLayer& layer = plan.config.network->layers[index];
        const Task& task = plan.tasks[plan.taskOfLayer[index]];
        const Cost& cost = costs[plan.taskOfLayer[index]];
        const Actions macs = cost.sparse ? cost.sparse->macs : Actions{task.problem().macs()};
        sparseLayers().addRow(layers, {layer.name, task.densities, repeatedActions(macs, layer.repeats)});
        if (!cost.sparse) {
            continue;
        }
        addSparseLevelRows(architecture, layer, cost, *cost.sparse, levels);
        if (const auto sparsity = task.layers.front() == &layer ? plan.sparsityOf(task) : nullptr;
            sparsity && sparsity->features().followsSparseloop()) {
            warnOfOddities(architecture, sparsity->features(), task.outcome.best.value(), *cost.sparse,
                           result.warnings);
        }
    }
    result.tables.push_back(std::move(layers));
    result.tables.push_back(std::move(levels));
}

} // namespace accelscope::spatial
