#include "core/workload/import/model_config.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/io/yaml.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

using networks::LanguageModel;
using networks::TransformerBlock;
using KeyNames = std::initializer_list<std::string_view>;

constexpr std::int64_t mostBlocks = 2048;

const YamlNode& familyOf(const YamlNode& type)
{
    static const YamlNode families = parseYaml("families.yaml", resource("presets/families.yaml"));
    const YamlNode* family = families.find(type.text());
    if (family == nullptr) {
        throw type.error(
            fmt::format("the architecture {} is not known, and its shape is not guessed. Export the model to "
                        "ONNX, or give one of: {}",
                        inQuotes(type.text()), joined(mapped<std::string>(families.entries(), &YamlNode::key), ", ")));
    }
    return *family;
}

/// Looks a key up in the text model's part, then in the whole file, and then among its family's defaults.
class ModelKeys {
public:
    explicit ModelKeys(const YamlNode& root) : m_root(root), m_text(&root)
    {
        for (const char* part : {"text_config", "llm_config", "language_config"}) {
            if (const YamlNode* found = root.find(part); found != nullptr && found->isMap()) {
                m_text = found;
            }
        }
        m_family = &familyOf((m_text->find("model_type") != nullptr ? *m_text : root).at("model_type"));
    }

    /// The names are spellings of one key. A null is given as it stands, since it overrides the default.
    [[nodiscard]] const YamlNode* find(KeyNames names) const
    {
        for (const YamlNode* place : {m_text, &m_root, m_family}) {
            for (const std::string_view name : names) {
                if (const YamlNode* found = place->find(name)) {
                    return found->isNull() ? nullptr : found;
                }
            }
        }
        return nullptr;
    }

    [[nodiscard]] std::int64_t count(KeyNames names, std::int64_t fallback = 0) const
    {
        constexpr std::int64_t most = 1'000'000'000;
        const YamlNode* node = find(names);
        if (node != nullptr && (node->integer() < 0 || node->integer() > most)) {
            throw node->error(fmt::format("{} is {}, but must be from 0 to {}", node->key, node->text(), most));
        }
        return node != nullptr ? node->integer() : fallback;
    }

    [[nodiscard]] std::int64_t size(KeyNames names) const
    {
        if (count(names) == 0) {
            throw error(fmt::format("a {} model needs {}, of at least 1", m_family->key, *names.begin()));
        }
        return count(names);
    }

    [[nodiscard]] bool isOn(std::string_view name) const { return find({name}) != nullptr && find({name})->boolean(); }
    [[nodiscard]] bool hasStyle(std::string_view style) const { return m_family->at("style").text() == style; }
    [[nodiscard]] bool isMultimodal() const { return m_text != &m_root || m_root.find("vision_config") != nullptr; }
    [[nodiscard]] InputError error(std::string_view message) const { return m_text->error(message); }

private:
    const YamlNode& m_root;
    const YamlNode* m_text;
    const YamlNode* m_family = nullptr;
};

TransformerBlock commonBlockOf(const ModelKeys& keys)
{
    TransformerBlock block{.width = keys.size({"hidden_size", "n_embd"}),
                           .heads = keys.size({"num_attention_heads", "n_head"}),
                           .kvHeads = keys.count({"num_key_value_heads"}),
                           .headSize = keys.count({"head_dim"}),
                           .ffnWidth =
                               keys.hasStyle("gpt") ? keys.count({"n_inner"}) : keys.size({"intermediate_size"}),
                           .normsFirst = !keys.hasStyle("bert"),
                           .isLlamaStyle = keys.hasStyle("llama"),
                           .hasProjectionBiases = keys.isOn("attention_bias") || keys.isOn("qkv_bias"),
                           .hasOutputBias = keys.isOn("attention_bias"),
                           .hasFfnBiases = keys.isOn("mlp_bias"),
                           .normsHeads = keys.isOn("norms_heads"),
                           .normsResults = keys.isOn("norms_results")};
    if (keys.count({"kv_lora_rank"}) > 0) {
        block.latent = {keys.size({"kv_lora_rank"}), keys.count({"q_lora_rank"}), keys.size({"qk_nope_head_dim"}),
                        keys.size({"qk_rope_head_dim"}), keys.size({"v_head_dim"})};
    } else if (block.headSize == 0 && block.width % block.heads != 0) {
        throw keys.error(fmt::format("its {} heads do not divide the width of {}, and it has no head_dim", block.heads,
                                     block.width));
    }
    if (block.heads % block.keyHeads() != 0) {
        throw keys.error(fmt::format("its {} key-value heads do not divide the {} heads", block.kvHeads, block.heads));
    }
    return block;
}

networks::Experts expertsOf(const ModelKeys& keys, std::int64_t index)
{
    const std::int64_t count = keys.count({"num_local_experts", "num_experts", "n_routed_experts"});
    const auto every = [&](std::string_view name) { return std::max<std::int64_t>(keys.count({name}), 1); };
    const YamlNode* dense = keys.find({"mlp_only_layers"});
    if (dense != nullptr && std::ssize(dense->items()) > mostBlocks) {
        throw dense->error(fmt::format("mlp_only_layers may name at most {} layers", mostBlocks));
    }
    if (count == 0 || index < keys.count({"first_k_dense_replace"}) || index % every("moe_layer_freq") != 0 ||
        (index + 1) % every("decoder_sparse_step") != 0 ||
        (dense != nullptr && std::ranges::count(dense->items(), index, &YamlNode::integer) > 0)) {
        return {};
    }
    networks::Experts experts{.count = count,
                              .active = keys.size({"num_experts_per_tok", "experts_per_token"}),
                              .width = keys.size({"moe_intermediate_size", "intermediate_size"})};
    experts.sharedWidth =
        keys.count({"shared_expert_intermediate_size"}, keys.count({"n_shared_experts"}) * experts.width);
    if (experts.active > count) {
        throw keys.error(fmt::format("a token cannot pass {} of its {} experts", experts.active, count));
    }
    return experts;
}

std::int64_t windowOf(const ModelKeys& keys, std::int64_t index)
{
    if (const YamlNode* types = keys.find({"layer_types"})) {
        if (index >= std::ssize(types->items())) {
            throw types->error("layer_types has fewer entries than the model has layers");
        }
        const YamlNode& type = types->items()[static_cast<std::size_t>(index)];
        if (type.text() != "full_attention" && type.text() != "sliding_attention") {
            throw type.error(unknownWord("layer type", type.text(), {"full_attention", "sliding_attention"}));
        }
        return type.text() == "full_attention" ? 0 : keys.size({"sliding_window"});
    }
    const std::int64_t pattern = keys.count({"sliding_window_pattern"});
    const bool isSwitchedOff = keys.find({"use_sliding_window"}) != nullptr &&
                               (!keys.isOn("use_sliding_window") || index < keys.count({"max_window_layers"}));
    return isSwitchedOff || (pattern > 0 && (index + 1) % pattern == 0) ? 0 : keys.count({"sliding_window"});
}

} // namespace

bool isModelConfig(std::string_view text)
{
    return text.find("\"model_type\"") != std::string_view::npos ||
           text.find("\"architectures\"") != std::string_view::npos;
}

LanguageModel readModelConfig(const InputFile& file)
{
    const YamlNode root = parseYaml(file.name, file.content);
    const ModelKeys keys(root);
    const TransformerBlock common = commonBlockOf(keys);
    const std::int64_t longest = keys.count({"max_position_embeddings", "n_positions"});
    LanguageModel model{.name = file.name,
                        .vocabulary = keys.size({"vocab_size"}),
                        .longestSequence = longest,
                        .tokenTypes = keys.count({"type_vocab_size"}),
                        .isEncoder = keys.hasStyle("bert"),
                        .tiesEmbeddings = keys.isOn("tie_word_embeddings")};
    const std::int64_t depth = keys.size({"num_hidden_layers", "n_layer"});
    if (depth > mostBlocks) {
        throw keys.error(fmt::format("it has {} layers, but may have at most {}", depth, mostBlocks));
    }
    for (std::int64_t index = 0; index < depth; ++index) {
        TransformerBlock& block = model.blocks.emplace_back(common);
        block.window = windowOf(keys, index);
        block.experts = expertsOf(keys, index);
    }
    if (const YamlNode* quantisation = keys.find({"quantization_config"})) {
        const YamlNode* method = quantisation->find("quant_method");
        model.quantisation = method != nullptr ? method->text() : "unnamed";
    }
    if (keys.isMultimodal()) {
        model.warnings.emplace_back("this is the text part of a multimodal model; its other encoders are left out");
    }
    return model;
}

Workload importModelConfig(const InputFile& file, const ImportOptions& options)
{
    SymbolTable(options).refuseUnusedBindings();
    const LanguageModel model = readModelConfig(file);
    const std::int64_t tokens = options.sequenceLength.value_or(options.kvLength && !model.isEncoder ? 1 : 512);
    Workload workload = model.pass({options.batch, tokens, model.isEncoder ? 0 : options.kvLength.value_or(0)});
    if (!options.sequenceLength && tokens > 1) {
        workload.warnings.push_back(fmt::format("this is a pass over {} tokens. Give sequence_length for another{}",
                                                tokens,
                                                model.isEncoder ? "" : ", or kv_length for one step of decoding"));
    }
    if (model.isEncoder && options.kvLength) {
        workload.warnings.emplace_back("kv_length changes nothing: an encoder has no cache");
    }
    if (!model.quantisation.empty()) {
        workload.warnings.push_back(fmt::format(
            "the file's quantisation ({}) is not used: weight_bits sets the precision", model.quantisation));
    }
    return workload;
}

} // namespace accelscope
