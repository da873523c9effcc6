#include "simulators/spatial/fusion/fused_report.h"

#include "core/base/text.h"
#include "core/model/columns.h"
#include "core/model/machine_details.h"
#include "simulators/spatial/fusion/search/pace.h"
#include "simulators/spatial/report/report.h"

#include <fmt/core.h>

#include <cmath>

namespace accelscope::spatial::fusion {
namespace {

struct GroupRow {
    const StepGraph& graph;
    PlacedStage placed;

    [[nodiscard]] const Group& group() const { return placed.run->stage().space->group; }
    [[nodiscard]] const Tiling& tiling() const { return *placed.run->tiling(); }
    [[nodiscard]] int first() const { return placed.move->firstStep; }
    [[nodiscard]] int last() const { return placed.move->lastStep(); }
    [[nodiscard]] std::string name() const { return groupName(graph, first(), last()); }
    [[nodiscard]] double bufferWords() const { return placed.cost->footprint.buffer + placed.move->stayingWords; }
    [[nodiscard]] bool outputStays() const
    {
        return accelscope::contains(placed.run->stage().staying, group().members.back().result);
    }
};

/// In bytes.
struct TrafficRow {
    double buffer = 0;
    double fused = 0;
    double unfused = 0;
    Value ofRun;
};

std::string tileInWords(const Group& group, const Tiling& tiling)
{
    std::vector<std::string> parts;
    const auto add = [&](std::int64_t size, std::int64_t whole, const char* what) {
        if (size < whole) {
            parts.push_back(fmt::format("{} of {} {}", size, whole, what));
        }
    };
    add(tiling.samples, group.samples, group.members.back().form->sampleLoop == G ? "matrices" : "samples");
    add(tiling.sides[Rows], group.box().sides[Rows], "rows");
    add(tiling.sides[Columns], group.box().sides[Columns], "columns");
    if (tiling.slicing != nullptr) {
        constexpr std::array words{"output channels", "channels", "keys", "heads"};
        // A grouped convolution is sliced by whole groups.
        const Slicing& slicing = *tiling.slicing;
        const std::int64_t channels =
            slicing.adder >= 0 ? group.members[slicing.adder].form->problem.sizes[C] : group.box().depth;
        const std::int64_t unit = slicing.kind == Slicing::Kind::Heads ? 1 : channels / slicing.extent;
        add(tiling.slice * unit, slicing.extent * unit, words.at(static_cast<std::size_t>(slicing.kind)));
    }
    return parts.empty() ? "whole" : joined(parts, ", ");
}

Value halosInWords(const GroupRow& row)
{
    const Tiling& tiling = row.tiling();
    if (!row.group().hasHalos() || tiling.sides == row.group().box().sides) {
        return {};
    }
    if (!tiling.retainsHalos) {
        return "recomputed";
    }
    return row.placed.run->recomputes() ? "retained, except in slices" : "retained";
}

const TableOf<GroupRow>& groupsTable()
{
    constexpr Better lower = Better::Lower;
    static const TableOf<GroupRow> table{
        "groups",
        "Groups",
        "Layers that run tile by tile together, and single ones whose input or output stays on chip.",
        {{{"group", "Group", "", "Its first and last layers, as `fusion_groups` takes them."},
          [](auto& row) { return row.name(); }},
         {{"layers", "Layers", "", "Without the activations and transpositions that follow them."},
          [](auto& row) { return static_cast<std::int64_t>(row.group().members.size()); }},
         {{"tile", "Tile", "", "The part of its result that it makes at once, and the slice inside that."},
          [](auto& row) { return tileInWords(row.group(), row.tiling()); }},
         {{"halos", "Halos", "", "What becomes of the values that neighbouring tiles share."},
          [](auto& row) { return halosInWords(row); }},
         {{"keeps_weights", "Keeps weights", "", "False if each tile reads them again."},
          [](auto& row) { return row.tiling().keepsWeights || row.placed.run->tiles() == 1; }},
         {{"output_stays", "Output stays", "", "Its result lies whole in the buffer until its last reader is done."},
          [](auto& row) { return row.outputStays(); }},
         {{"buffer_words", "Buffer", "words", "Each tensor's peak, summed, with the outputs that stay meanwhile."},
          [](auto& row) { return wholeCount(row.bufferWords()); }},
         {{"dram_reads", "DRAM reads", "words", "From the outermost level.", lower},
          [](auto& row) { return wholeCount(row.placed.cost->footprint.reads); }},
         {{"dram_writes", "DRAM writes", "words", "To the outermost level.", lower},
          [](auto& row) { return wholeCount(row.placed.cost->footprint.writes); }},
         {{"macs", "MACs", "", "With those that are recomputed, and without those that a mask leaves out."},
          [](auto& row) {
              return sumOf<std::int64_t>(row.placed.cost->members,
                                         [](const MemberCost& member) { return member.execution.macs; });
          }},
         {{"cycles", "Cycles", "", "Those of its layers on chip, summed, or those of its DRAM traffic.", lower},
          [](auto& row) { return wholeCount(row.placed.cost->performance.cycles); }},
         {{"energy_pj", "Energy", "pJ", "Of its layers.", lower},
          [](auto& row) { return row.placed.cost->performance.energyPj; }}}};
    return table;
}

const TableOf<TrafficRow>& trafficTable()
{
    static const TableOf<TrafficRow> table{
        "least_traffic",
        "Least DRAM traffic",
        "Against the size of the buffer that holds groups. A layer on its own is taken to move each operand once.",
        {{{"buffer_bytes", "Buffer", "B", "That tiles may take."}, [](auto& row) { return row.buffer; }},
         {{"fused_bytes", "Least DRAM traffic", "B", "Over all groups and tiles in the search's space.", Better::Lower},
          [](auto& row) { return row.fused; }},
         {{"unfused_bytes", "Least without fusion", "B", "With every layer on its own.", Better::Lower},
          [](auto& row) { return row.unfused; }},
         {{"run_bytes", "DRAM traffic", "B", "Of the run, in the row of its own buffer.", Better::Lower},
          [](auto& row) { return row.ofRun; }}}};
    return table;
}

std::string noteOf(const GroupRow& row, const Site& site)
{
    const auto bytes = [](double words, const Level& level) {
        return readableNumber(words * static_cast<double>(level.wordBits) / 8 / 1024, 3) + " KiB";
    };
    const Value halos = halosInWords(row);
    return fmt::format("Tile: {}{}\nIn {}: {}{}\nDRAM traffic: {}", tileInWords(row.group(), row.tiling()),
                       halos.isMissing() ? "" : "; halos " + halos.text(), site.buffer().name,
                       bytes(row.bufferWords(), site.buffer()), row.outputStays() ? "; its output stays there" : "",
                       bytes(row.placed.cost->footprint.traffic(), site.architecture().levels.back()));
}

/// A layer that is left out has no node, unless branches join there.
void outlineGroups(const FusedNetwork& fused, const std::vector<GroupRow>& rows, NetworkGraph& network)
{
    std::map<std::string_view, int> nodeNamed;
    for (const NetworkNode& node : network.nodes) {
        nodeNamed.emplace(node.name, std::ssize(nodeNamed));
    }
    network.marks = mapped<std::string>(fused.settings.requests, &GroupRequest::item);
    const std::vector<MarkedGroup>& marks = fused.cuts.rules().marks;
    for (const GroupRow& row : rows) {
        std::vector<int> nodes;
        for (int step = row.first(); step <= row.last(); ++step) {
            if (const auto node = nodeNamed.find(fused.graph.steps[step].name); node != nodeNamed.end()) {
                nodes.push_back(node->second);
            }
        }
        const MarkedGroup* mark = findBy(marks, row.first(), &MarkedGroup::first);
        if (!nodes.empty()) {
            network.groups.push_back({nodes.front(), nodes.back(), noteOf(row, fused.site),
                                      mark != nullptr ? network.marks[mark - marks.data()] : ""});
        }
    }
}

/// The layers as they run, each with the cost that its stage gives it. `config` gets their network.
NetworkPlan planOf(const FusedNetwork& fused, const std::vector<PlacedStage>& path, Config& config,
                   const RunContext& context)
{
    auto network = std::make_shared<Network>(Network{.workload = config.network->workload});
    std::vector<const MemberCost*> costs;
    for (const PlacedStage& placed : path) {
        for (int index = placed.move->firstStep; const MemberCost& member : placed.cost->members) {
            const Step& step = fused.graph.steps[index++];
            if (member.execution.cost.cycles > 0) {
                network->layers.push_back(step.nest != nullptr ? *step.nest : NetworkLayer{step.name});
                network->layers.back().shape.problem = member.problem;
                costs.push_back(&member);
            }
        }
    }
    if (config.dram.device) {
        const std::string& traced = config.network->layers.at(config.dram.tracedLayer).name;
        config.dram.tracedLayer = findBy(network->layers, traced, &NetworkLayer::name) - network->layers.data();
    }
    config.network = network;
    config.mappings = {};
    NetworkPlan plan(config, context);
    plan.warnings = fused.warnings;
    plan.vectorUnit = fused.site.vectorUnit;
    plan.tasks.clear();
    std::map<const MemberCost*, std::size_t> known;
    for (std::size_t index = 0; index < costs.size(); ++index) {
        const auto [entry, isNew] = known.try_emplace(costs[index], plan.tasks.size());
        if (isNew) {
            plan.tasks.push_back({.isGiven = costs[index]->isGiven,
                                  .outcome = costs[index]->outcome,
                                  .execution = &costs[index]->execution});
            plan.tasks.back().outcome.steps = 0; // the unfused result has the schedulers' progress
        }
        plan.tasks[entry->second].layers.push_back(&network->layers[index]);
        plan.tasks[entry->second].repeats += network->layers[index].repeats;
        plan.taskOfLayer[index] = entry->second;
    }
    return plan;
}

std::string spaceInWords(const FusedNetwork& fused)
{
    const int longest = fused.cuts.rules().longestGroup;
    if (longest == 0) {
        return "the marked groups";
    }
    if (longest == 1 && fused.search.hasCostedAll()) {
        return "all outputs that can stay";
    }
    return fused.search.hasCostedAll() ? fmt::format("all groups of up to {} layers", longest)
                                       : fmt::format("the {} groups costed", fused.search.costedGroups());
}

} // namespace

std::vector<Metric> declareMetrics()
{
    return {{"fused_groups", "Fused groups", "", "Of two layers or more. Only with fusion."},
            {"least_dram_words", "Least DRAM traffic", "words",
             "No choice of groups and tiles in the search's space moves less. Only with fusion.", Better::Lower}};
}

std::vector<TableDeclaration> declareTables()
{
    return {groupsTable().declaration(), trafficTable().declaration()};
}

std::string groupName(const StepGraph& graph, int first, int last)
{
    return graph.steps[first].name + (last > first ? ".." + graph.steps[last].name : "");
}

Result reportFused(const FusedNetwork& fused, const RunContext& context, bool wantsDetails)
{
    const std::vector<PlacedStage> path = fused.search.best();
    Config config = fused.site.plan.config;
    Result result = report(planOf(fused, path, config, context), wantsDetails);
    result.metrics.set("evaluations", fused.unfused.metrics["evaluations"].integer() + fused.search.steps());
    if (const Table* progress = fused.unfused.findTable("progress")) {
        result.tables.push_back(*progress);
        result.timings = fused.unfused.timings;
    }
    if (!fused.cuts.rules().fuses()) {
        return result;
    }
    std::vector<GroupRow> rows;
    for (const PlacedStage& placed : path) {
        if (placed.run->tiling() != nullptr) {
            rows.push_back({fused.graph, placed});
        }
    }
    result.tables.push_back(groupsTable().of(rows));
    result.metrics.set("fused_groups", static_cast<std::int64_t>(std::ranges::count_if(
                                           rows, [](const GroupRow& row) { return row.last() > row.first(); })));
    if (const Value space = result.metrics["proof_space"]; !space.isMissing()) {
        result.metrics.set("proof_space",
                           space.text() + "; " + spaceInWords(fused) +
                               (fused.site.plan.config.wantsRemainders ? ", with divisors in them" : ""));
        const double gap = result.metrics["optimality_gap"].number();
        result.metrics.set("optimality_gap", gap + (1 + gap) * fused.search.concession());
    }
    if (result.details.machine) {
        auto machine = std::make_shared<MachineDetails>(*result.details.machine);
        outlineGroups(fused, rows, machine->network);
        result.details.machine = std::move(machine);
    }
    return result;
}

void addLeastTraffic(const FusedNetwork& fused, Result& result)
{
    const Site& site = fused.site;
    const double bufferBytes = static_cast<double>(site.buffer().wordBits) / 8;
    const double dramBytes = static_cast<double>(site.architecture().levels.back().wordBits) / 8;
    const double least = fused.cuts.leastTraffic(site.capacity()).value_or(0);
    const double floor = fused.cuts.leastTraffic(std::numeric_limits<double>::max()).value_or(0);
    result.metrics.set("least_dram_words", wholeCount(least));

    const double unfused = fused.cuts.leastUnfusedTraffic() * dramBytes;
    const double own = site.buffer().entries == unlimitedWords ? 0 : site.capacity() * bufferBytes;
    std::vector<TrafficRow> rows;
    if (own > 0) {
        rows.push_back({own, least * dramBytes, unfused, result.metrics["dram_words"].number() * dramBytes});
    }
    // From 1 KiB in half octaves, until more room has gained nothing for an octave.
    for (int step = 0, flat = 0; flat < 3; ++step) {
        const double bytes = std::ldexp(step % 2 == 0 ? 1024 : 1536, step / 2);
        const std::optional<double> words = fused.cuts.leastTraffic(bytes / bufferBytes);
        flat += words.value_or(floor + 1) <= floor ? 1 : 0;
        if (words && bytes != own) {
            rows.push_back({bytes, *words * dramBytes, unfused});
        }
    }
    std::ranges::sort(rows, {}, &TrafficRow::buffer);
    result.tables.push_back(trafficTable().of(rows));
}

} // namespace accelscope::spatial::fusion
