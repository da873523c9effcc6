#include "core/workload/workload_parameters.h"

#include "core/base/error.h"
#include "core/workload/import/workload_file.h"

#include <algorithm>

namespace accelscope {
namespace {

constexpr const char* group = "Workload";
constexpr double maxSize = 1e9;

Parameter networkParameter(const std::string& fallback)
{
    Parameter parameter{.name = "workload",
                        .label = "Workload",
                        .help =
                            "A built-in network, or a file: ONNX, a SCALE-Sim topology, or a list of layers in YAML.",
                        .kind = ParameterKind::File,
                        .fallback = fallback.empty() ? Value() : Value(fallback),
                        .extensions = {".onnx", ".csv", ".tsv", ".yaml", ".yml"},
                        .reduce = reduceWorkloadFile};
    for (const BuiltInNetwork& network : builtInNetworks()) {
        Choice choice{.name = network.name, .label = network.label, .help = network.help};
        if (network.sequenceLength > 0) {
            choice.settings.push_back({.parameter = "sequence_length", .value = network.sequenceLength});
        }
        if (network.kvLength > 0) {
            choice.settings.push_back({.parameter = "kv_length", .value = network.kvLength});
        }
        parameter.choices.push_back(std::move(choice));
    }
    return parameter;
}

Parameter size(std::string name, std::string label, std::string help, Value fallback, const Condition& condition)
{
    return {.name = std::move(name),
            .label = std::move(label),
            .help = std::move(help),
            .fallback = std::move(fallback),
            .minimum = 1,
            .maximum = maxSize,
            .appliesWhen = {condition},
            .group = group};
}

std::vector<Parameter> sequenceParameters()
{
    Condition hasSequence{"workload", {Condition::anyFile}};
    Condition hasCache = hasSequence;
    for (const BuiltInNetwork& network : builtInNetworks()) {
        if (network.sequenceLength > 0) {
            hasSequence.values.push_back(network.name);
        }
        if (network.takesKvLength) {
            hasCache.values.push_back(network.name);
        }
    }
    return {size("sequence_length", "Sequence length",
                 "Tokens or frames of each sample in one pass. In a file, it sets the symbolic size of that name.", {},
                 hasSequence),
            size("kv_length", "Key-value length",
                 "Positions that attention reads from the key-value cache, the new tokens included.", {}, hasCache)};
}

std::vector<Parameter> transformerParameters()
{
    const Condition generic{"workload", {"transformer"}};
    Parameter depth = size("depth", "Blocks", "The transformer's depth.", 12, generic);
    depth.maximum = 2048;
    Parameter vocabulary =
        size("vocabulary", "Vocabulary", "Adds an embedding and logits for every token; 0 for neither.", 0, generic);
    vocabulary.minimum = 0;
    return {
        depth,
        size("width", "Model width", "Values for each token between blocks.", 768, generic),
        size("heads", "Attention heads", "They must divide the width.", 12, generic),
        size("kv_heads", "Key-value heads", "They must divide the heads. By default there are as many.", {}, generic),
        size("ffn_width", "Feed-forward width", "By default four times the model's width.", {}, generic),
        vocabulary,
        {.name = "block_style",
         .label = "Block style",
         .help = "The layers of a block.",
         .kind = ParameterKind::Choice,
         .fallback = "gpt",
         .choices = {{"gpt", "GPT", "Layer norms, and two feed-forward layers with GELU."},
                     {"llama", "Llama", "RMS norms, rotary positions, and three gated feed-forward layers."}},
         .appliesWhen = {generic},
         .group = group}};
}

Parameter precision(std::string name, std::string label, std::string help, int bits)
{
    return {.name = std::move(name),
            .label = std::move(label),
            .help = std::move(help),
            .fallback = bits,
            .minimum = 1,
            .maximum = 64,
            .unit = "bits",
            .group = group};
}

Workload buildNetwork(const RunSpec& spec)
{
    const std::string& name = spec.text("workload");
    const std::vector<BuiltInNetwork>& all = builtInNetworks();
    const auto found = std::ranges::find(all, name, &BuiltInNetwork::name);
    if (found == all.end()) {
        throw std::logic_error("no definition of the network " + name);
    }
    return found->build(spec);
}

Workload makeWorkload(RunSpec spec)
{
    if (!spec.has("batch")) {
        spec.parameters.set("batch", 1);
    }
    const InputFile* file = spec.file("workload");
    Workload workload = file != nullptr ? importWorkload(*file, importOptionsOf(spec)) : buildNetwork(spec);
    workload.weightBits = static_cast<int>(spec.integer("weight_bits"));
    workload.activationBits = static_cast<int>(spec.integer("activation_bits"));
    for (Layer& layer : workload.layers) {
        layer.weightBits = layer.weightBits > 0 ? layer.weightBits : workload.weightBits;
        layer.activationBits = layer.activationBits > 0 ? layer.activationBits : workload.activationBits;
    }
    return workload;
}

} // namespace

std::vector<Parameter> workloadParameters(const WorkloadOptions& options)
{
    const Condition isFile{"workload", {Condition::anyFile}};
    std::vector<Parameter> parameters{networkParameter(options.fallback)};
    if (options.declaresBatch) {
        parameters.front().fileSettings = workloadFileSettings;
        parameters.push_back({.name = "batch",
                              .label = "Batch",
                              .help = "Samples in one pass.",
                              .fallback = 1,
                              .minimum = 1,
                              .maximum = maxSize});
    }
    for (const std::vector<Parameter>& more : {sequenceParameters(), transformerParameters()}) {
        parameters.insert(parameters.end(), more.begin(), more.end());
    }
    parameters.push_back(precision("weight_bits", "Weight precision", "Bits in a weight.", options.bits));
    parameters.push_back(precision("activation_bits", "Activation precision",
                                   "Bits in an activation, and in an entry of the key-value cache.", options.bits));
    parameters.push_back(size("bind.", "Symbolic size",
                              "The value of a size that a file leaves open, as in bind.height=480.", {}, isFile));
    parameters.back().minimum = 0; // an empty cache
    parameters.push_back({.name = "skip_bad_rows",
                          .label = "Skip bad rows",
                          .help = "Leave out a table's malformed rows with a warning, rather than stop.",
                          .kind = ParameterKind::Boolean,
                          .fallback = false,
                          .appliesWhen = {isFile},
                          .group = group});
    for (Parameter& parameter : parameters) {
        parameter.appliesWhen.insert(parameter.appliesWhen.end(), options.appliesWhen.begin(),
                                     options.appliesWhen.end());
    }
    return parameters;
}

std::string workloadKey(const RunSpec& spec)
{
    static const std::vector<Parameter> declared = workloadParameters();
    const InputFile* file = spec.file("workload");
    std::string key = "workload\n" + (file != nullptr ? file->digest + file->name : spec.text("workload"));
    for (std::size_t index = 0; index < spec.parameters.size(); ++index) {
        const std::string& name = spec.parameters.nameAt(index);
        if (name.starts_with("bind.") ||
            std::ranges::find(declared.begin() + 1, declared.end(), name, &Parameter::name) != declared.end()) {
            key.append("\n").append(name).append("=").append(spec.parameters.valueAt(index).toString());
        }
    }
    return key;
}

std::shared_ptr<const Workload> loadWorkload(const RunSpec& spec, RunContext& context)
{
    return context.shared<Workload>(workloadKey(spec), [&] { return makeWorkload(spec); });
}

} // namespace accelscope
