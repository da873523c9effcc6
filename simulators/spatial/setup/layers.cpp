#include "simulators/spatial/setup/layers.h"

#include "core/base/checked.h"
#include "core/base/text.h"
#include "core/workload/workload_parameters.h"
#include "simulators/spatial/timeloop/document.h"

namespace accelscope::spatial {
namespace {

bool isTimeloopFile(const InputFile& file)
{
    const std::string extension = file.extension();
    if (extension == ".onnx" || extension == ".csv" || extension == ".tsv" || file.content.size() > maxYamlBytes) {
        return false;
    }
    try {
        const YamlNode root = parseYaml(file.name, file.content);
        return root.isMap() && findKey(root, {"problem", "arch", "architecture", "mapping"}) != nullptr;
    } catch (const InputError&) {
        // Malformed: let the reader that it was meant for say how.
        return file.content.find("problem:") != std::string::npos;
    }
}

NamedProblem problemOf(const InputFile& file)
{
    const YamlNode root = parseTimeloop(file);
    const YamlNode* section = root.find("problem");
    if (section == nullptr) {
        throw root.error("there is no 'problem' section. Give a Timeloop problem");
    }
    return readProblem(*section);
}

/// A third axis does not slide: its outputs join the batch, and its taps the channels.
Problem convolutionProblem(const Convolution& conv)
{
    Problem problem;
    problem.sizes = {conv.width().kernel,
                     conv.height().kernel,
                     conv.width().output,
                     conv.height().output,
                     checkedMultiply(conv.channels / conv.groups, conv.depth().kernel),
                     conv.filters / conv.groups,
                     checkedMultiply(conv.batch, conv.depth().output),
                     conv.groups};
    problem.pitch = {
        conv.width().dilation, conv.height().dilation, conv.width().stride, conv.height().stride, 1, 1, 1, 1};
    return problem;
}

NetworkLayer nestOf(const Layer& layer)
{
    NetworkLayer nest{.name = layer.name};
    Problem& problem = nest.shape.problem;
    if (layer.kind == LayerKind::Conv) {
        problem = convolutionProblem(layer.conv);
        return nest;
    }
    problem.sizes[P] = layer.product.m;
    problem.sizes[K] = layer.product.n;
    problem.sizes[C] = layer.product.k;
    (layer.isRecurrent() ? nest.repeats : problem.sizes[G]) = layer.product.count;
    return nest;
}

Network networkOf(const Workload& workload)
{
    Network network{.warnings = workload.warnings};
    bool hasVolumes = false;
    for (const Layer* layer : workload.computeLayers()) {
        if (layer->macs() > 0) {
            network.layers.push_back(nestOf(*layer));
            hasVolumes = hasVolumes || (layer->kind == LayerKind::Conv && layer->conv.depth().kernel > 1);
        }
    }
    if (network.layers.empty()) {
        throw InputError::inParameter("workload",
                                      inQuotes(workload.name) + " has no convolution or matrix product to schedule");
    }
    if (hasVolumes) {
        network.warnings.emplace_back("three-dimensional convolutions are unrolled along their depth, so inputs shared "
                                      "along it count once for each tap");
    }
    return network;
}

Network makeNetwork(const RunSpec& spec, RunContext& context)
{
    Network network;
    if (const InputFile* file = spec.file("workload"); file != nullptr && isTimeloopFile(*file)) {
        NetworkLayer layer{.name = file->name.substr(0, file->name.rfind('.')), .shape = problemOf(*file)};
        layer.shape.problem.sizes[N] = spec.integer("batch");
        network.layers.push_back(std::move(layer));
    } else {
        network = networkOf(*loadWorkload(spec, context));
    }
    for (const NetworkLayer& layer : network.layers) {
        checkLimits(layer.shape.problem, layer.name);
    }
    if (const std::int64_t usual = WorkloadOptions().bits;
        spec.integer("weight_bits") != usual || spec.integer("activation_bits") != usual) {
        network.warnings.emplace_back(
            "weight_bits and activation_bits change nothing here: as in Timeloop, each value takes "
            "one word of a buffer");
    }
    return network;
}

} // namespace

std::vector<Parameter> networkParameters()
{
    std::vector<Parameter> parameters = workloadParameters();
    Parameter& workload = parameters.front();
    workload.help += " A Timeloop problem will do too.";
    workload.reduce = [other = workload.reduce](const InputFile& file) {
        return isTimeloopFile(file) ? file.content : other(file);
    };
    workload.fileSettings = [other = workload.fileSettings](const InputFile& file) {
        if (!isTimeloopFile(file)) {
            return other(file);
        }
        return std::vector<Setting>{{"batch", problemOf(file).problem.sizes[N]}};
    };
    return parameters;
}

std::shared_ptr<const Network> loadNetwork(const RunSpec& spec, RunContext& context)
{
    return context.shared<Network>("spatial network\n" + workloadKey(spec), [&] { return makeNetwork(spec, context); });
}

} // namespace accelscope::spatial
