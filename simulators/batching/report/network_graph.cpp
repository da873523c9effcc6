#include "simulators/batching/analysis/energy.h"
#include "simulators/batching/report/report.h"
#include "simulators/shared/machine/network_report.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::batching {
namespace {

/// Gives the time, the energy and the limit of one turn in a pass of the mean size.
NetworkNode meanTurn(const CostModel& costs, const LayerTiming& layer, const Passes& passes)
{
    const auto mean = [&passes](std::int64_t total) { return (total + passes.count / 2) / passes.count; };
    Passes one{.count = 1,
               .steps = mean(passes.steps),
               .usefulSteps = mean(passes.usefulSteps),
               .paddingSteps = mean(passes.paddingSteps),
               .splits = mean(passes.splits)};
    one.busy = costs.phases(layer, one.steps, 2 * one.splits,
                            costs.poweredSteps(one.steps, one.usefulSteps, one.paddingSteps));
    const Machine machine = machineOf(costs, layer.work, costs.pace);
    const bool waitsForDram = layer.waitsForWeights() || 2 * one.busy.computeNs < one.busy.totalNs();
    const char* datapath = costs.datapath == Datapath::DotProduct ? "Dot-product engine" : "Array";
    return {.ns = static_cast<double>(one.busy.totalNs()),
            .energyPj = ledgerOf({{&machine, eventsOf(costs, one, one.busy.totalNs())}}).energyPj(),
            .limit = waitsForDram ? "DRAM" : datapath};
}

void addNodes(std::vector<NetworkNode>& nodes, const CostModel& costs, const Passes& passes)
{
    std::vector<NetworkNode> distinct;
    for (const LayerTiming& layer : costs.layers) {
        distinct.push_back(meanTurn(costs, layer, passes));
        distinct.back().form = static_cast<int>(nodes.size() + distinct.size());
    }
    for (const Turn& turn : costs.turns) {
        NetworkNode& node = nodes.emplace_back(distinct[turn.part]);
        node.form = 2 * node.form + (turn.direction == "backward" ? 1 : 0);
        node.kind = turn.kind;
        node.name = turn.name.empty() ? fmt::format("Layer {}", turn.layer) : std::string(turn.name);
        for (const std::string_view detail : {turn.direction, turn.half}) {
            node.name += detail.empty() ? "" : fmt::format(", {}", detail);
        }
    }
}

} // namespace

NetworkGraph networkGraph(const CostModel& costs, const Outcome& outcome)
{
    std::vector<NetworkNode> nodes;
    addNodes(nodes, costs, outcome.stack);
    if (costs.decoder) {
        addNodes(nodes, *costs.decoder, outcome.decoder);
    }
    NetworkGraph graph = graphOf(nullptr, std::move(nodes));
    graph.remark = costs.decoder ? "Times are those of the encoder's mean pass, and of the decoder's."
                                 : "Times are those of the mean pass.";
    return graph;
}

} // namespace accelscope::batching
