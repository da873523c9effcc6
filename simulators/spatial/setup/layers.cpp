#include "simulators/spatial/setup/layers.h"

#include "core/base/checked.h"
#include "core/base/text.h"
#include "simulators/spatial/timeloop/parsing/document.h"
#include "simulators/spatial/timeloop/parsing/project.h"
#include "simulators/spatial/timeloop/problem_list.h"

#include <algorithm>
#include <numeric>

namespace accelscope::spatial {
namespace {

constexpr const char* unrollingWarning =
    "three-dimensional convolutions are unrolled along their depth, so inputs shared along it count once for each tap";

std::string stemOf(const std::string& fileName)
{
    return fileName.substr(0, fileName.rfind('.'));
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

Network problemsOf(const InputFile& input)
{
    const YamlNode root = parseTimeloop(input);
    Network network;
    if (input.mainFile() != nullptr) {
        if (const YamlNode* section = findSection(root, {"problem"})) {
            network.layers.push_back({.name = stemOf(input.name), .shape = readProblem(*section)});
        }
    } else {
        for (const YamlNode& section : root.entries()) {
            if (isOneOf(section.key, {"problem"})) {
                network.layers.push_back({.name = stemOf(section.tag), .shape = readProblem(section)});
            }
        }
    }
    if (network.layers.empty()) {
        throw root.error("there is no 'problem' section. Give a Timeloop problem");
    }
    return network;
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
        network.warnings.emplace_back(unrollingWarning);
    }
    return network;
}

Network timeloopNetwork(const InputFile& input)
{
    Network network;
    for (ListedProblem& listed : readProblemList(input)) {
        network.layers.push_back({.name = std::move(listed.name), .shape = std::move(listed.shape)});
    }
    if (network.layers.empty()) {
        network = problemsOf(input);
    }
    if (std::ranges::any_of(network.layers, [](const NetworkLayer& layer) { return layer.shape.isUnrolled; })) {
        network.warnings.emplace_back(unrollingWarning);
    }
    return network;
}

std::int64_t commonBatch(const Network& network)
{
    std::int64_t batch = 0;
    for (const NetworkLayer& layer : network.layers) {
        batch = std::gcd(batch, layer.shape.batch());
    }
    return batch;
}

} // namespace accelscope::spatial
