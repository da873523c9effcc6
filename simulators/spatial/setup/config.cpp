#include "simulators/spatial/setup/config.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/workload/workload_parameters.h"
#include "simulators/shared/machine/footprint.h"
#include "simulators/spatial/setup/hardware.h"
#include "simulators/spatial/setup/presets.h"
#include "simulators/spatial/timeloop/constraints_reader.h"
#include "simulators/spatial/timeloop/parsing/project.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

std::vector<Directive> constraintsOf(const RunSpec& spec)
{
    const InputFile* file = spec.file("constraints");
    if (file == nullptr) {
        return spec.is("constraints", "none") ? std::vector<Directive>() : bundledConstraints(spec.text("constraints"));
    }
    const YamlNode root = parseTimeloop(*file);
    std::vector<Directive> directives = root.isMap() ? readConstraintSections(root) : readDirectives(root);
    if (directives.empty()) {
        throw root.error("there are no constraints here. List them under 'constraints: targets:'");
    }
    return directives;
}

std::string findRowStationaryMismatch(const Architecture& architecture)
{
    for (const char* name : {"PsumSpad", "WeightSpad", "InputSpad", "GlobalBuffer"}) {
        if (findBy(architecture.levels, name, &Level::name) == nullptr) {
            return fmt::format("the constraints 'row-stationary' are for the levels of arch=eyeriss, and this "
                               "architecture has no {}. Give a file of constraints for its own levels",
                               name);
        }
    }
    return {};
}

/// Of loop nests alone: all their weights, and the inputs and outputs of the largest.
double nestFootprintBytes(const Network& network, const RunSpec& spec)
{
    double weights = 0;
    double activations = 0;
    for (const NetworkLayer& layer : network.layers) {
        const Problem& problem = layer.shape.problem;
        const auto values = [&](Tensor tensor) {
            return static_cast<double>(problem.tileWords(tensor, problem.sizes));
        };
        weights += values(Weights);
        activations = std::max(activations, values(Inputs) + values(Outputs));
    }
    return (weights * spec.number("weight_bits") + activations * spec.number("activation_bits")) / 8;
}

/// A precision that the user leaves open is that of the outermost level's words.
RunSpec withPrecision(RunSpec spec, const Level& top)
{
    for (const char* name : {"weight_bits", "activation_bits"}) {
        if (!spec.has(name)) {
            spec.parameters.set(name, top.wordBits);
        }
    }
    return spec;
}

Network networkOf(const RunSpec& spec, RunContext& context)
{
    Network network;
    if (const InputFile* file = spec.file("workload"); file != nullptr && isTimeloopInput(*file)) {
        network = timeloopNetwork(*file);
        const std::int64_t own = commonBatch(network);
        for (NetworkLayer& layer : network.layers) {
            std::int64_t& samples = layer.shape.problem.sizes[N];
            samples = checkedMultiply(samples / own, spec.integer("batch"));
        }
    } else {
        const std::shared_ptr<const Workload> workload = loadWorkload(spec, context);
        network = loopNestsOf(*workload);
        network.footprintBytes = footprintBytes(*workload);
        network.workload = workload;
    }
    if (spec.has("layer")) {
        const auto only = std::ranges::find(network.layers, spec.text("layer"), &NetworkLayer::name);
        if (only == network.layers.end()) {
            throw InputError::inParameter("layer",
                                          unknownWord("layer", spec.text("layer"), declaredNames(network.layers)));
        }
        network = {{*only}, network.warnings};
    }
    for (const NetworkLayer& layer : network.layers) {
        checkLimits(layer.shape.problem, layer.name);
    }
    if (network.footprintBytes == 0) {
        network.footprintBytes = nestFootprintBytes(network, spec);
    }
    return network;
}

Mapping inlineMapping(const RunSpec& spec, const std::string& parameter)
{
    try {
        const InputFile text{.name = parameter, .content = spec.text(parameter)};
        return readMapping(text, text);
    } catch (const InputError& error) {
        throw InputError(error.what(), parameter);
    }
}

const InputFile& mappingFile(const RunSpec& spec)
{
    if (const InputFile* file = spec.file("mapping")) {
        return *file;
    }
    for (const InputFile* file : {spec.file("workload"), spec.file("arch")}) {
        if (file != nullptr &&
            std::ranges::any_of(ownFiles(*file), [&](const InputFile& own) { return holdsMapping(own, *file); })) {
            return *file;
        }
    }
    throw InputError::inParameter("scheduler",
                                  "'given' needs a schedule. Set mapping to a file or a folder, or set schedule");
}

GivenMappings mappingsOf(const RunSpec& spec, RunContext& context, const Network& network)
{
    GivenMappings given;
    const Record overrides = spec.family("schedule.");
    for (std::size_t index = 0; index < overrides.size(); ++index) {
        const std::string& name = overrides.nameAt(index);
        if (findBy(network.layers, name, &NetworkLayer::name) == nullptr) {
            throw InputError::inParameter("schedule." + name,
                                          unknownWord("layer", name, declaredNames(network.layers)));
        }
        given.ofLayers[name] = inlineMapping(spec, "schedule." + name);
    }
    if (spec.has("schedule")) {
        given.ofAll = std::make_shared<Mapping>(inlineMapping(spec, "schedule"));
    } else if (spec.is("scheduler", "given") && given.ofLayers.size() < network.layers.size()) {
        const InputFile& file = mappingFile(spec);
        if (file.mainFile() == nullptr) {
            given.folder =
                context.shared<MappingFolder>(file.digest + file.name, [&] { return readMappingFolder(file); });
        } else {
            given.ofAll = context.shared<Mapping>(file.digest + file.name,
                                                  [&] { return readMapping(ownFiles(file).front(), file); });
        }
    }
    return given;
}

SearchConfig searchOf(const RunSpec& spec)
{
    SearchConfig search;
    if (spec.is("scheduler", "given") || spec.has("schedule")) {
        return search;
    }
    search.scheduler = &schedulerNamed(spec.text("scheduler"));
    if (!spec.is("objective", "latency")) {
        search.objective = spec.is("objective", "edp") ? Objective::Edp : Objective::Energy;
    }
    search.steps = search.scheduler->defaultSteps;
    if (spec.has("seconds")) {
        search.seconds = spec.number("seconds");
        search.steps = std::numeric_limits<std::int64_t>::max();
    }
    if (spec.has("steps")) {
        search.steps = spec.integer("steps");
    }
    if (spec.has("seed")) {
        search.seed = static_cast<std::uint64_t>(spec.integer("seed"));
    }
    search.spec = spec;
    // An edit of one layer's schedule runs the study again, and the other layers should not be searched again.
    std::vector<std::string_view> names(spec.parameters.names()->begin(), spec.parameters.names()->end());
    std::erase_if(names, [](std::string_view name) { return name.starts_with("schedule."); });
    search.cacheKey = spec.key(names);
    return search;
}

} // namespace

Config configOf(const RunSpec& spec, RunContext& context)
{
    const Dram memory = dramOf(spec);
    Config config{.hardware = hardwareOf(spec, memory, context),
                  .dram = memory,
                  .clockMhz = spec.number("clock_mhz"),
                  .wantsLinks = spec.boolean("links"),
                  .wantsRemainders = spec.boolean("remainders"),
                  .search = searchOf(spec)};
    const Level& top = config.hardware.architecture.levels.back();
    const RunSpec precise = withPrecision(spec, top);
    config.network = context.shared<Network>(workloadKey(precise) + spec.key({"layer"}),
                                             [&] { return networkOf(precise, context); });
    config.sparsity = SparsityConfig(spec, *config.network, config.hardware);
    checkTracedLayer(memory, config.network->layers.size());
    if (top.isDram()) {
        warnOfCapacity(config.hardware.warnings, memory, config.network->footprintBytes);
    }
    if (spec.is("constraints", "row-stationary")) {
        config.obstacle = findRowStationaryMismatch(config.hardware.architecture);
    }
    if (config.obstacle.empty()) {
        const auto added = context.shared<std::vector<Directive>>(
            spec, {"constraints"}, [](const RunSpec& only, RunContext&) { return constraintsOf(only); });
        config.hardware.constraints.insert(config.hardware.constraints.end(), added->begin(), added->end());
        config.mappings = mappingsOf(spec, context, *config.network);
    }
    return config;
}

} // namespace accelscope::spatial
