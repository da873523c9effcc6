#include "core/workload/workload_parameters.h"

#include "core/base/error.h"
#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "core/workload/import/workload_file.h"

#include <algorithm>

namespace accelscope {
namespace {

constexpr double maxSize = 1e9;

Parameter networkParameter(const std::string& defaultNetwork)
{
    Parameter parameter =
        declare::file(
            "workload", "Workload",
            "A built-in network, or a file: ONNX, a Hugging Face config.json, a SCALE-Sim topology, or a list of "
            "layers in YAML.",
            {".onnx", ".json", ".csv", ".tsv", ".yaml", ".yml"})
            .byDefault(defaultNetwork.empty() ? Value() : Value(defaultNetwork))
            .reducedBy(reduceWorkloadFile);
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

declare::Builder sizeParameter(std::string_view name, std::string_view label, std::string_view help)
{
    return declare::integer(name, label, help).range(1, maxSize);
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
    return {
        sizeParameter("sequence_length", "Sequence length",
                      "Tokens or frames of each sample in one pass. In a file, it sets the symbolic size of that name.")
            .when(hasSequence),
        sizeParameter("kv_length", "Key-value length",
                      "Positions that attention reads from the key-value cache, the new tokens included.")
            .when(hasCache)};
}

std::vector<Parameter> transformerParameters()
{
    return declare::when(
        {"workload", {"transformer"}},
        {declare::integer("depth", "Blocks", "The transformer's depth.").range(1, 2048).byDefault(12),
         sizeParameter("width", "Model width", "Values for each token between blocks.").byDefault(768),
         sizeParameter("heads", "Attention heads", "They must divide the width.").byDefault(12),
         sizeParameter("kv_heads", "Key-value heads", "They must divide the heads. By default there are as many."),
         sizeParameter("ffn_width", "Feed-forward width", "By default four times the model's width."),
         declare::integer("vocabulary", "Vocabulary", "Adds an embedding and logits for every token; 0 for neither.")
             .range(0, maxSize)
             .byDefault(0),
         declare::choice("block_style", "Block style", "The layers of a block.",
                         {{"gpt", "GPT", "Layer norms, and two feed-forward layers with GELU."},
                          {"llama", "Llama", "RMS norms, rotary positions, and three gated feed-forward layers."}})});
}

std::vector<Parameter> precisionParameters(int bits)
{
    return {declare::integer("weight_bits", "Weight precision", "Bits in a weight.")
                .unit("bits")
                .range(1, 64)
                .byDefault(bits),
            declare::integer("activation_bits", "Activation precision",
                             "Bits in an activation, and in an entry of the key-value cache.")
                .unit("bits")
                .range(1, 64)
                .byDefault(bits)};
}

std::vector<Parameter> fileParameters()
{
    // A symbolic size may be 0, as that of an empty cache is.
    return declare::when({"workload", {Condition::anyFile}},
                         {declare::integer("bind.", "Symbolic size",
                                           "The value of a size that a file leaves open, as in bind.height=480.")
                              .range(0, maxSize),
                          declare::flag("skip_bad_rows", "Skip bad rows",
                                        "Leave out a table's malformed rows with a warning, rather than stop.")});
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
        if (layer.weightBits <= 0) {
            layer.weightBits = workload.weightBits;
        }
        if (layer.activationBits <= 0) {
            layer.activationBits = workload.activationBits;
        }
    }
    return workload;
}

} // namespace

std::vector<Parameter> workloadParameters(const WorkloadOptions& options)
{
    std::vector<Parameter> leading{networkParameter(options.fallback)};
    if (options.declaresBatch) {
        leading.front().fileSettings = workloadFileSettings;
        leading.push_back(sizeParameter("batch", "Batch", "Samples in one pass.").byDefault(1));
    }
    std::vector<Parameter> parameters = concatenated(
        {leading, declare::group("Workload", concatenated({sequenceParameters(), transformerParameters(),
                                                           precisionParameters(options.bits), fileParameters()}))});
    for (Parameter& parameter : parameters) {
        parameter.topic = Topic::Workload;
    }
    for (const Condition& condition : options.appliesWhen) {
        parameters = declare::when(condition, std::move(parameters));
    }
    return parameters;
}

std::string workloadKey(const RunSpec& spec)
{
    static const std::vector<std::string> declared = declaredNames(workloadParameters());
    static const std::vector<std::string_view> names(declared.begin(), declared.end());
    return spec.key(names);
}

std::shared_ptr<const Workload> loadWorkload(const RunSpec& spec, RunContext& context)
{
    return context.shared<Workload>(workloadKey(spec), [&] { return makeWorkload(spec); });
}

} // namespace accelscope
