#include "simulators/batching/network/network.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/yaml.h"
#include "core/model/declarations.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::batching {
namespace {

std::int64_t sizeOf(const YamlNode& node, std::int64_t limit, std::int64_t least = 1)
{
    if (node.integer() < least || node.integer() > limit) {
        throw node.error(fmt::format("{} is {}, but must be from {} to {}", node.key, node.integer(), least, limit));
    }
    return node.integer();
}

/// Without the key, it is the first of the words.
std::string wordAt(const YamlNode& root, const char* key, const std::vector<std::string>& words)
{
    const YamlNode* node = root.find(key);
    const std::string word = node != nullptr ? lowerCase(node->text()) : words.front();
    if (!contains(words, word)) {
        throw root.at(key).error(unknownWord(key, root.at(key).text(), words));
    }
    return word;
}

Network readStack(const YamlNode& root)
{
    root.allowOnly({"name", "cell", "depth", "width", "input_size", "projection", "bidirectional", "merge", "decoder",
                    "decoder_depth", "vocabulary"});
    NetworkSizes sizes{.cell = findCell(root.at("cell").text())};
    if (sizes.cell == nullptr) {
        throw root.at("cell").error(unknownWord("cell", root.at("cell").text(), declaredNames(cells())));
    }
    sizes.depth = sizeOf(root.at("depth"), maxDepth);
    sizes.width = sizeOf(root.at("width"), maxWidth);
    if (const YamlNode* node = root.find("input_size")) {
        sizes.inputSize = sizeOf(*node, maxWidth);
    }
    if (const YamlNode* node = root.find("projection")) {
        sizes.projection = sizeOf(*node, maxWidth, 0);
    }
    sizes.bidirectional = wordAt(root, "bidirectional", {"none", "first", "all"});
    sizes.merge = wordAt(root, "merge", {"concat", "sum"});
    sizes.decoder = wordAt(root, "decoder", {"none", "plain", "attention"});
    for (const auto& [key, size, limit] : {std::tuple("decoder_depth", &sizes.decoderDepth, maxDepth),
                                           std::tuple("vocabulary", &sizes.vocabulary, maxVocabulary)}) {
        if (const YamlNode* node = root.find(key)) {
            if (sizes.decoder == "none") {
                throw node->error(fmt::format("{} needs decoder: plain, or decoder: attention", key));
            }
            *size = sizeOf(*node, limit);
        }
    }
    return networkOf(sizes);
}

Network recurrentPartOf(const Workload& workload)
{
    Network network{.warnings = workload.warnings};
    std::int64_t recurrentMacs = 0;
    for (const Layer& layer : workload.layers) {
        if (!layer.isRecurrent()) {
            continue;
        }
        const Recurrence& sizes = layer.recurrence;
        if (std::max(sizes.inputSize, sizes.hiddenSize) > maxWidth || std::ssize(network.layers) >= maxDepth) {
            throw InputError::inFile(
                workload.name, 0, fmt::format("a network may have {} layers of {} units at most", maxDepth, maxWidth));
        }
        network.layers.push_back({.cell = findBy(cells(), sizes.gates, &Cell::gates),
                                  .inputs = sizes.inputSize,
                                  .width = sizes.hiddenSize,
                                  .directions = sizes.directions});
        recurrentMacs += layer.macs();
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
    return network;
}

} // namespace

const std::vector<Cell>& cells()
{
    static const std::vector<Cell> all{
        {"lstm", "LSTM", 4, true, 9}, {"gru", "GRU", 3, false, 8}, {"rnn", "Plain RNN", 1, false, 1}};
    return all;
}

const Cell* findCell(std::string_view name)
{
    return findBy(cells(), lowerCase(name), &Cell::name);
}

/// With attention, the decoder's layers after the first take the context beside their input, as in GNMT.
Network networkOf(const NetworkSizes& sizes)
{
    RecurrentLayer layer{.cell = sizes.cell, .width = sizes.width, .projection = sizes.projection};
    const std::int64_t outputs = layer.outputs();
    Network network;
    std::int64_t values = sizes.inputSize.value_or(outputs);
    for (std::int64_t index = 0; index < sizes.depth; ++index) {
        layer.inputs = values;
        layer.directions = sizes.bidirectional == "all" || (sizes.bidirectional == "first" && index == 0) ? 2 : 1;
        network.layers.push_back(layer);
        values = sizes.merge == "sum" ? outputs : layer.directions * outputs;
    }
    if (sizes.decoder != "none") {
        Decoder decoder{.vocabulary = sizes.vocabulary, .attendedWidth = sizes.decoder == "attention" ? values : 0};
        layer.directions = 1;
        layer.inputs = outputs + decoder.attendedWidth;
        decoder.layers.assign(static_cast<std::size_t>(sizes.decoderDepth), layer);
        decoder.layers.front().inputs = outputs;
        network.decoder = std::move(decoder);
    }
    return network;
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
