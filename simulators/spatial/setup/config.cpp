#include "simulators/spatial/setup/config.h"

#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/workload/workload_parameters.h"
#include "simulators/spatial/setup/presets.h"
#include "simulators/spatial/timeloop/constraints_reader.h"
#include "simulators/spatial/timeloop/document.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

Hardware presetHardware(const RunSpec& spec)
{
    const Choice& preset = *std::ranges::find(architecturePresets(), spec.text("arch"), &Choice::name);
    const auto buffer = [&](const std::string& stem) {
        // The energy parameter holds at the preset's own size.
        const std::string size = stem + "_buffer_words";
        const double presetWords = std::ranges::find(preset.settings, size, &Setting::parameter)->value.number();
        return BufferConfig{spec.integer(size),
                            spec.number(stem + "_buffer_pj") * energyGrowth(spec.number(size) / presetWords)};
    };
    const PresetConfig config{.output = buffer("output"),
                              .weight = buffer("weight"),
                              .input = buffer("input"),
                              .global = buffer("global"),
                              .globalBandwidth = spec.number("global_bandwidth"),
                              .dramBandwidth = spec.number("dram_bandwidth"),
                              .dramWordPj = spec.number("dram_pj"),
                              .macPj = spec.number("mac_pj")};
    if (preset.name == "eyeriss") {
        return eyeriss(config, {spec.integer("pe_columns"), spec.integer("pe_rows")});
    }
    return simba(config,
                 {spec.integer("pes"), spec.integer("lanes"), spec.integer("lane_macs"), spec.number("register_pj")});
}

Hardware hardwareOf(const RunSpec& spec, RunContext& context)
{
    const auto read = [](const RunSpec& only, RunContext&) { return readHardware(parseTimeloop(*only.file("arch"))); };
    Hardware hardware =
        spec.file("arch") == nullptr ? presetHardware(spec) : *context.shared<Hardware>(spec, {"arch"}, read);
    hardware.architecture = scaled(std::move(hardware.architecture), spec.integer("scale"));
    if (const std::string fault = findStructuralFault(hardware.architecture); !fault.empty()) {
        throw InputError::inParameter(spec.integer("scale") > 1 ? "scale" : "arch", fault);
    }
    return hardware;
}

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
        if (std::ranges::find(architecture.levels, name, &Level::name) == architecture.levels.end()) {
            return fmt::format("the constraints 'row-stationary' are for the levels of arch=eyeriss, and this "
                               "architecture has no {}. Give a file of constraints for its own levels",
                               name);
        }
    }
    return {};
}

Network networkOf(const RunSpec& spec, RunContext& context)
{
    Network network;
    if (const InputFile* file = spec.file("workload"); file != nullptr && isTimeloopFile(*file)) {
        network.layers.push_back(timeloopLayer(*file));
        network.layers.back().shape.problem.sizes[N] = spec.integer("batch");
    } else {
        network = loopNestsOf(*loadWorkload(spec, context));
    }
    for (const NetworkLayer& layer : network.layers) {
        checkLimits(layer.shape.problem, layer.name);
    }
    if (const std::int64_t usual = WorkloadOptions().bits;
        spec.integer("weight_bits") != usual || spec.integer("activation_bits") != usual) {
        network.warnings.emplace_back("weight_bits and activation_bits change nothing here: as in Timeloop, each value "
                                      "takes one word of a buffer");
    }
    return network;
}

Mapping inlineMapping(const RunSpec& spec, const std::string& parameter)
{
    try {
        return readMapping({.name = parameter, .content = spec.text(parameter)});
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
        if (file != nullptr && holdsMapping(*file)) {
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
        if (std::ranges::find(network.layers, name, &NetworkLayer::name) == network.layers.end()) {
            throw InputError::inParameter("schedule." + name,
                                          unknownWord("layer", name, declaredNames(network.layers)));
        }
        given.ofLayers[name] = inlineMapping(spec, "schedule." + name);
    }
    if (spec.has("schedule")) {
        given.ofAll = std::make_shared<Mapping>(inlineMapping(spec, "schedule"));
    } else if (spec.is("scheduler", "given") && given.ofLayers.size() < network.layers.size()) {
        const InputFile& file = mappingFile(spec);
        if (file.isFolder) {
            given.folder =
                context.shared<MappingFolder>(file.digest + file.name, [&] { return readMappingFolder(file); });
        } else {
            given.ofAll = context.shared<Mapping>(file.digest + file.name, [&] { return readMapping(file); });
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
    Config config{.hardware = hardwareOf(spec, context),
                  .clockMhz = spec.number("clock_mhz"),
                  .wantsLinks = spec.boolean("links"),
                  .network = context.shared<Network>(workloadKey(spec), [&] { return networkOf(spec, context); }),
                  .search = searchOf(spec)};
    if (spec.is("constraints", "row-stationary")) {
        config.obstacle = findRowStationaryMismatch(config.hardware.architecture);
    }
    if (config.obstacle.empty()) {
        const auto added = context.shared<std::vector<Directive>>(
            spec, {"constraints"}, [](const RunSpec& only, RunContext&) { return constraintsOf(only); });
        config.hardware.constraints.insert(config.hardware.constraints.end(), added->begin(), added->end());
        config.hasUserConstraints = !added->empty();
        config.mappings = mappingsOf(spec, context, *config.network);
    }
    return config;
}

} // namespace accelscope::spatial
