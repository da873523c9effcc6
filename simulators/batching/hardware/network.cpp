#include "simulators/batching/hardware/network.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/yaml.h"
#include "core/model/declarations.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::batching {
namespace {

std::int64_t sizeOf(const YamlNode& node, std::int64_t limit)
{
    if (node.integer() < 1 || node.integer() > limit) {
        throw node.error(fmt::format("{} is {}, but must be from 1 to {}", node.key, node.integer(), limit));
    }
    return node.integer();
}

Network readStack(const YamlNode& root)
{
    root.allowOnly({"name", "cell", "depth", "width", "input_size"});
    const Cell* cell = findCell(root.at("cell").text());
    if (cell == nullptr) {
        throw root.at("cell").error(unknownWord("cell", root.at("cell").text(), declaredNames(cells())));
    }
    const std::int64_t depth = sizeOf(root.at("depth"), maxDepth);
    Network network = uniformStack(*cell, depth, sizeOf(root.at("width"), maxWidth));
    if (const YamlNode* inputs = root.find("input_size")) {
        network.layers.front().inputs = sizeOf(*inputs, maxWidth);
    }
    return network;
}

Network recurrentPartOf(const Workload& workload)
{
    Network network{.warnings = workload.warnings};
    std::int64_t recurrentMacs = 0;
    bool isTwoWay = false;
    for (const Layer& layer : workload.layers) {
        if (!layer.isRecurrent()) {
            continue;
        }
        const Recurrence& sizes = layer.recurrence;
        if (std::max(sizes.inputSize, sizes.hiddenSize) > maxWidth || std::ssize(network.layers) >= maxDepth) {
            throw InputError::inFile(
                workload.name, 0, fmt::format("a network may have {} layers of {} units at most", maxDepth, maxWidth));
        }
        network.layers.insert(network.layers.end(), static_cast<std::size_t>(sizes.directions),
                              {sizes.gates, layer.kind == LayerKind::Lstm ? 2 : 1, sizes.inputSize, sizes.hiddenSize});
        recurrentMacs += layer.macs();
        isTwoWay = isTwoWay || sizes.directions > 1;
    }
    if (network.layers.empty()) {
        throw InputError::inFile(
            workload.name, 0,
            "it has no LSTM, GRU or RNN layer, and only those are batched. Give a recurrent network, "
            "or YAML such as {cell: lstm, depth: 4, width: 512}");
    }
    if (recurrentMacs < workload.macs()) {
        const double share = 1 - static_cast<double>(recurrentMacs) / static_cast<double>(workload.macs());
        network.warnings.push_back(
            fmt::format("only the recurrent layers are simulated; the others have {}% of the MACs",
                        readableNumber(100 * share, 2)));
    }
    if (isTwoWay) {
        network.warnings.emplace_back("each two-way layer is simulated as two one-way layers; a real one cannot be "
                                      "split across passes, as cellular batching and E-BATCH do");
    }
    return network;
}

} // namespace

const std::vector<Cell>& cells()
{
    static const std::vector<Cell> all{{"lstm", "LSTM", 4, 2}, {"gru", "GRU", 3, 1}, {"rnn", "Plain RNN", 1, 1}};
    return all;
}

const Cell* findCell(std::string_view name)
{
    return findBy(cells(), lowerCase(name), &Cell::name);
}

Network uniformStack(const Cell& cell, std::int64_t depth, std::int64_t width)
{
    return {.layers = std::vector<RecurrentLayer>(static_cast<std::size_t>(depth),
                                                  {cell.gates, cell.stateVectors, width, width})};
}

Network readNetwork(const InputFile& file, const ImportOptions& options)
{
    const std::string extension = file.extension();
    if (extension == ".yaml" || extension == ".yml" || extension == ".json") {
        const YamlNode root = parseYaml(file.name, file.content);
        const YamlNode* layers = root.isMap() ? root.find("layers") : nullptr;
        if (!root.isSequence() && (layers == nullptr || layers->isScalar())) {
            return readStack(root);
        }
    }
    Workload workload = importWorkload(file, options);
    std::erase_if(workload.warnings, [](const std::string& warning) { return warning.starts_with("sequence_length"); });
    return recurrentPartOf(workload);
}

} // namespace accelscope::batching
