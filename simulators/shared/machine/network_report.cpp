#include "simulators/shared/machine/network_report.h"

#include "core/base/collections.h"
#include "core/workload/workload.h"

#include <map>
#include <set>

namespace accelscope {
namespace {

constexpr int fromConstants = -2; ///< in place of a node, for a layer that reads nothing that varies

/// `nodeOf` has the node that gives each earlier layer's result.
std::vector<int> nodesReadBy(const Layer& layer, const std::vector<int>& nodeOf)
{
    std::set<int> read;
    for (const Operand& operand : layer.inputs) {
        if (operand.producer >= 0) {
            read.insert(nodeOf[static_cast<std::size_t>(operand.producer)]);
        } else if (operand.source == OperandSource::Input) {
            read.insert(-1);
        }
    }
    read.erase(fromConstants);
    return {read.begin(), read.end()};
}

std::vector<NetworkNode> connectedNodes(const Workload& workload, const std::vector<NetworkNode>& costed)
{
    std::map<std::string_view, const NetworkNode*> byName;
    for (const NetworkNode& node : costed) {
        byName.emplace(node.name, &node);
    }
    std::map<std::tuple<std::string, MatrixProduct, Convolution, std::int64_t>, int> forms;
    std::vector<NetworkNode> nodes;
    std::vector<int> nodeOf;
    for (const Layer& layer : workload.layers) {
        std::vector<int> inputs = nodesReadBy(layer, nodeOf);
        const auto found = byName.find(layer.name);
        if (found == byName.end() && inputs.size() < 2) {
            nodeOf.push_back(inputs.empty() ? fromConstants : inputs.front());
            continue;
        }
        nodeOf.push_back(static_cast<int>(nodes.size()));
        NetworkNode& node = nodes.emplace_back(found != byName.end() ? *found->second : NetworkNode{layer.name});
        node.kind = layer.isCompute() ? std::string(layerClass(layer)) : layer.op;
        node.form = forms.try_emplace({node.kind, layer.product, layer.conv, layer.outputElements()}, std::ssize(forms))
                        .first->second;
        node.inputs = std::move(inputs);
    }
    return nodes;
}

} // namespace

NetworkGraph graphOf(const Workload* workload, std::vector<NetworkNode> costed)
{
    NetworkGraph graph{workload != nullptr ? connectedNodes(*workload, costed) : std::move(costed)};
    const auto readsANode = [](const NetworkNode& node) { return !node.inputs.empty() && node.inputs.back() >= 0; };
    if (std::ranges::none_of(graph.nodes, readsANode)) {
        for (int before = -1; NetworkNode & node : graph.nodes) {
            node.inputs = {before++};
        }
    }
    return graph;
}

} // namespace accelscope
