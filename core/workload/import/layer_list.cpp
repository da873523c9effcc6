#include "core/workload/import/layer_list.h"

#include "core/base/text.h"
#include "core/io/yaml.h"
#include "core/workload/networks/transformer.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace accelscope {
namespace {

using Words = std::vector<std::string>;

/// Our words for operators, and ONNX's.
using Spellings = std::map<std::string, std::string>;
const Spellings activations{{"relu", "Relu"}, {"relu6", "Clip"},         {"leaky_relu", "LeakyRelu"},
                            {"gelu", "Gelu"}, {"silu", "Silu"},          {"sigmoid", "Sigmoid"},
                            {"tanh", "Tanh"}, {"hardswish", "HardSwish"}};
const Spellings norms{
    {"batch_norm", "BatchNormalization"}, {"layer_norm", "LayerNormalization"}, {"rms_norm", "RMSNormalization"}};

template <typename Map>
const typename Map::mapped_type& lookUp(const Map& known, const YamlNode& node, std::string_view what)
{
    const auto found = known.find(lowerCase(node.text()));
    if (found == known.end()) {
        Words words;
        for (const auto& entry : known) {
            words.push_back(entry.first);
        }
        throw node.error(unknownWord(what, node.text(), words));
    }
    return found->second;
}

/// One entry of `layers`, with the tensors that it reads.
struct Entry {
    const YamlNode& node;
    NetworkBuilder& net;
    SymbolTable& symbols;
    std::string name;
    std::vector<Operand> inputs;

    [[nodiscard]] std::int64_t sizeOf(const YamlNode& value, std::int64_t minimum = 1) const
    {
        const std::optional<std::int64_t> size = symbols.find(value.text());
        if (!size) {
            throw value.error(
                fmt::format("{} is not a whole number. If it is a symbolic size, give it a value: bind.{}=N",
                            inQuotes(value.text()), value.text().substr(0, 60)));
        }
        if (*size < minimum) {
            throw value.error(fmt::format("{} must be at least {}", *size, minimum));
        }
        return *size;
    }

    [[nodiscard]] TensorShape sizesOf(const YamlNode& value, std::int64_t minimum = 1) const
    {
        if (!value.isSequence()) {
            return {sizeOf(value, minimum)};
        }
        TensorShape sizes;
        for (const YamlNode& item : value.items()) {
            sizes.push_back(sizeOf(item, minimum));
        }
        return sizes;
    }

    [[nodiscard]] Operand inputOf(const YamlNode& shape) const
    {
        TensorShape sizes = sizesOf(shape);
        try {
            return net.input(std::move(sizes));
        } catch (const InputError& error) {
            throw shape.error(error.what());
        }
    }

    [[nodiscard]] std::int64_t size(std::string_view key) const { return sizeOf(node.at(key)); }
    [[nodiscard]] std::int64_t size(std::string_view key, std::int64_t byDefault) const
    {
        return node.find(key) != nullptr ? size(key) : byDefault;
    }
    [[nodiscard]] bool flag(std::string_view key) const { return node.find(key) != nullptr && node.at(key).boolean(); }

    [[nodiscard]] const Operand& input(std::size_t index = 0, std::size_t count = 1) const
    {
        if (inputs.size() != count) {
            throw InputError(inputs.empty() ? "it has no input. Give the network or this layer an `input` shape"
                                            : fmt::format("it takes {} input(s), but has {}. Name them in `from`",
                                                          count, inputs.size()));
        }
        return inputs[index];
    }

    [[nodiscard]] Window window(bool stridesByKernel = false) const
    {
        const auto sizes = [this](std::string_view key, std::int64_t minimum, const TensorShape& byDefault) {
            return node.find(key) != nullptr ? sizesOf(node.at(key), minimum) : byDefault;
        };
        const YamlNode* padding = node.find("padding");
        const std::string word = padding != nullptr && padding->isScalar() ? lowerCase(padding->text()) : "";
        Window window{.kernel = sizesOf(node.at("kernel")), .padsToSame = word == "same"};
        window.stride = sizes("stride", 1, stridesByKernel ? window.kernel : TensorShape{1});
        window.dilation = sizes("dilation", 1, {1});
        window.outputPadding = sizes("output_padding", 0, {0});
        window.padding = word == "same" || word == "valid" ? TensorShape{0} : sizes("padding", 0, {0});
        return window;
    }
};

struct LayerType {
    Words keys;
    std::function<Operand(const Entry&)> add;
};

Operand depthwise(const Entry& e)
{
    const std::int64_t channels = e.input().shape[axisIndex(1, e.input().shape.size())];
    return e.net.conv(e.name, e.input(), e.size("filters", channels), e.window(), channels);
}

Operand gemm(const Entry& e)
{
    const std::int64_t count = e.size("count", 1);
    const std::int64_t m = e.size("m");
    const std::int64_t n = e.size("n");
    const std::int64_t k = e.size("k");
    return e.net.matMul(e.name, e.net.input({count, m, k}), NetworkBuilder::constant({count, k, n}));
}

Operand matMul(const Entry& e)
{
    Operand second = e.input(1, 2);
    if (e.flag("transpose") && second.shape.size() >= 2) {
        std::swap(second.shape[second.shape.size() - 2], second.shape.back());
    }
    return e.net.matMul(e.name, e.input(0, 2), second);
}

Operand reshape(const Entry& e)
{
    return e.net.reshape(e.input(), e.net.input(e.sizesOf(e.node.at("shape"), -1)).shape);
}

Operand transpose(const Entry& e)
{
    TensorShape order = e.sizesOf(e.node.at("order"));
    order.insert(order.begin(), 0);
    return e.net.transpose(e.input(), order);
}

Operand transformer(const Entry& e)
{
    const TensorShape& shape = e.input().shape;
    const std::int64_t heads = e.size("heads");
    const std::int64_t kvHeads = e.size("kv_heads", heads);
    if (shape.size() != 3 || shape[2] % heads != 0 || heads % kvHeads != 0) {
        throw InputError(fmt::format("its input of {} must be batch, tokens and width, its {} heads must divide the "
                                     "width, and its {} key-value heads the heads",
                                     shapeText(shape), heads, kvHeads));
    }
    const std::map<std::string, bool> styles{{"gpt", false}, {"llama", true}};
    const YamlNode* style = e.node.find("style");
    return networks::addTransformerBlock(e.net, e.name, e.input(),
                                         {.width = shape[2],
                                          .heads = heads,
                                          .kvHeads = kvHeads,
                                          .ffnWidth = e.size("ffn_width", 0),
                                          .isLlamaStyle = style != nullptr && lookUp(styles, *style, "style"),
                                          .kvLength = e.size("kv_length", 0)});
}

LayerType recurrent(LayerKind kind)
{
    return {{"hidden", "bidirectional"}, [kind](const Entry& e) {
                return e.net.recurrent(e.name, e.input(), kind, e.size("hidden"), e.flag("bidirectional") ? 2 : 1);
            }};
}

LayerType pool(const char* op)
{
    return {{"kernel", "stride", "padding"},
            [op](const Entry& e) { return e.net.pool(e.name, e.input(), op, e.window(true)); }};
}

LayerType elementwise(const char* op)
{
    return {{}, [op](const Entry& e) {
                const Operand& first = e.input(0, 2);
                return e.net.elementwise(e.name, op, first, e.input(1, 2));
            }};
}

std::map<std::string, LayerType> makeLayerTypes()
{
    const auto convolution = [](auto add) {
        return [add](const Entry& e) {
            const Operand& x = e.input();
            const std::int64_t filters = e.size("filters");
            const Window window = e.window();
            return (e.net.*add)(e.name, x, filters, window, e.size("groups", 1));
        };
    };
    std::map<std::string, LayerType> types{
        {"conv",
         {{"filters", "kernel", "stride", "padding", "dilation", "groups"}, convolution(&NetworkBuilder::conv)}},
        {"conv_transpose",
         {{"filters", "kernel", "stride", "padding", "dilation", "groups", "output_padding"},
          convolution(&NetworkBuilder::convTranspose)}},
        {"depthwise", {{"filters", "kernel", "stride", "padding", "dilation"}, depthwise}},
        {"dense", {{"outputs"}, [](const Entry& e) { return e.net.dense(e.name, e.input(), e.size("outputs")); }}},
        {"gemm", {{"m", "n", "k", "count"}, gemm}},
        {"matmul", {{"transpose"}, matMul}},
        {"lstm", recurrent(LayerKind::Lstm)},
        {"gru", recurrent(LayerKind::Gru)},
        {"rnn", recurrent(LayerKind::Rnn)},
        {"transformer", {{"heads", "kv_heads", "ffn_width", "style", "kv_length"}, transformer}},
        {"embedding",
         {{"vocabulary", "width"},
          [](const Entry& e) { return e.net.embedding(e.name, e.input(), e.size("vocabulary"), e.size("width")); }}},
        {"max_pool", pool("MaxPool")},
        {"average_pool", pool("AveragePool")},
        {"global_pool", {{}, [](const Entry& e) { return e.net.globalPool(e.name, e.input()); }}},
        {"softmax", {{}, [](const Entry& e) { return e.net.softmax(e.name, e.input()); }}},
        {"add", elementwise("Add")},
        {"mul", elementwise("Mul")},
        {"concat", {{"axis"}, [](const Entry& e) { return e.net.concat(e.name, e.inputs, e.size("axis", 1)); }}},
        {"flatten", {{}, [](const Entry& e) { return e.net.flatten(e.input()); }}},
        {"reshape", {{"shape"}, reshape}},
        {"transpose", {{"order"}, transpose}},
    };
    for (const auto& [word, op] : activations) {
        types[word] = {{}, [name = op](const Entry& e) { return e.net.activation(e.input(), name); }};
    }
    for (const auto& [word, op] : norms) {
        types[word] = {{}, [name = op](const Entry& e) { return e.net.norm(e.name, e.input(), name); }};
    }
    return types;
}

class ListReader {
public:
    ListReader(const InputFile& file, const ImportOptions& options)
        : m_net(file.name, options.batch), m_symbols(options)
    {
    }

    Workload read(const YamlNode& root)
    {
        if (root.isNull() || root.isSequence()) {
            throw root.error("expected `input`, the shape of one sample, and `layers`, a list");
        }
        root.allowOnly({"name", "description", "input", "layers"});
        if (const YamlNode* input = root.find("input")) {
            m_previous = {Entry{root, m_net, m_symbols}.inputOf(*input)};
            m_named["input"] = m_previous.front();
        }
        if (root.at("layers").items().empty()) {
            throw root.at("layers").error("there are no layers");
        }
        for (const YamlNode& node : root.at("layers").items()) {
            readEntry(node);
        }
        m_symbols.refuseUnusedBindings();
        Workload workload = m_net.finish();
        m_symbols.warnOfLengths(workload.warnings);
        return workload;
    }

private:
    void readEntry(const YamlNode& node)
    {
        static const std::map<std::string, LayerType> types = makeLayerTypes();
        const LayerType& type = lookUp(types, node.at("type"), "layer type");
        Words keys{"name", "type", "from", "input", "repeat", "activation", "weight_bits", "activation_bits"};
        keys.insert(keys.end(), type.keys.begin(), type.keys.end());
        node.allowOnly(keys);

        Entry entry{node, m_net, m_symbols};
        const std::string word = lowerCase(node.at("type").text());
        const YamlNode* given = node.find("name");
        const std::string name = given != nullptr ? given->text() : word + std::to_string(++m_counts[word]);
        entry.inputs = inputsOf(entry);
        const std::int64_t repeats = entry.size("repeat", 1);
        for (std::int64_t repeat = 1; repeat <= repeats; ++repeat) {
            entry.name = repeats == 1 ? name : fmt::format("{}.{}", name, repeat);
            entry.inputs = {addLayers(entry, type)};
        }
        m_previous = entry.inputs;
        if (!m_named.emplace(lowerCase(name), m_previous.front()).second && given != nullptr) {
            throw given->error(fmt::format("the name {} is taken", inQuotes(name)));
        }
    }

    std::vector<Operand> inputsOf(const Entry& entry) const
    {
        std::vector<Operand> inputs;
        if (const YamlNode* from = entry.node.find("from")) {
            for (const YamlNode& source : from->isSequence() ? from->items() : std::vector{*from}) {
                inputs.push_back(lookUp(m_named, source, "earlier layer"));
            }
        }
        if (const YamlNode* own = entry.node.find("input")) {
            inputs.push_back(entry.inputOf(*own));
        }
        return inputs.empty() ? m_previous : inputs;
    }

    Operand addLayers(const Entry& entry, const LayerType& type)
    {
        const int weightBits = bitsOf(entry, "weight_bits");
        const int activationBits = bitsOf(entry, "activation_bits");
        try {
            Operand output = type.add(entry);
            if (const YamlNode* activation = entry.node.find("activation")) {
                output = m_net.activation(output, lookUp(activations, *activation, "activation"));
            }
            for (; m_layerCount <= output.producer; ++m_layerCount) {
                Layer& layer = m_net.layerOf({.producer = m_layerCount});
                static_cast<void>(layer.macs());
                layer.weightBits = weightBits;
                layer.activationBits = activationBits;
            }
            return output;
        } catch (const InputError& error) {
            if (std::string_view(error.what()).starts_with(entry.node.file + ":")) {
                throw;
            }
            throw entry.node.error(fmt::format("layer {}: {}", inQuotes(entry.name), error.what()));
        }
    }

    static int bitsOf(const Entry& entry, std::string_view key)
    {
        const std::int64_t bits = entry.size(key, 0);
        if (bits > 64) {
            throw entry.node.at(key).error(fmt::format("{} must be at most 64", bits));
        }
        return static_cast<int>(bits);
    }

    NetworkBuilder m_net;
    SymbolTable m_symbols;
    std::vector<Operand> m_previous;
    std::map<std::string, Operand> m_named; ///< in lower case
    std::map<std::string, int> m_counts;    ///< of unnamed layers, by type
    int m_layerCount = 0;
};

} // namespace

Workload importLayerList(const InputFile& file, const ImportOptions& options)
{
    return ListReader(file, options).read(parseYaml(file.name, file.content));
}

} // namespace accelscope
