#include "simulators/spatial/setup/layers.h"

#include "core/base/checked.h"
#include "core/base/text.h"
#include "simulators/spatial/timeloop/document.h"

namespace accelscope::spatial {
namespace {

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

} // namespace

Network loopNestsOf(const Workload& workload)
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
        // The file is malformed, and the reader that it was meant for should say how.
        return file.content.find("problem:") != std::string::npos;
    }
}

NetworkLayer timeloopLayer(const InputFile& file)
{
    const YamlNode root = parseTimeloop(file);
    const YamlNode* section = root.find("problem");
    if (section == nullptr) {
        throw root.error("there is no 'problem' section. Give a Timeloop problem");
    }
    return {.name = file.name.substr(0, file.name.rfind('.')), .shape = readProblem(*section)};
}

} // namespace accelscope::spatial
