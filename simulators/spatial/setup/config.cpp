#include "simulators/spatial/setup/config.h"

#include "core/base/checked.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/workload/workload_parameters.h"
#include "simulators/spatial/setup/presets.h"
#include "simulators/spatial/timeloop/constraints_reader.h"
#include "simulators/spatial/timeloop/parsing/project.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::spatial {
namespace {

const Setting& settingOf(const Choice& preset, const std::string& parameter)
{
    return *std::ranges::find(preset.settings, parameter, &Setting::parameter);
}

const Choice& presetOf(const RunSpec& spec)
{
    return *std::ranges::find(architecturePresets(), spec.text("arch"), &Choice::name);
}

Hardware presetHardware(const RunSpec& spec)
{
    const Choice& preset = presetOf(spec);
    const auto energy = [&](const std::string& name) {
        const Setting& own = settingOf(preset, name);
        return WordEnergy{spec.number(name),
                          own.provenance.mark == Mark::Estimated && own.value.number() == spec.number(name)};
    };
    const auto buffer = [&](const std::string& stem) {
        // The energy parameter holds at the preset's own size, and we estimate it for any other.
        const std::string size = stem + "_buffer_words";
        const double ratio = spec.number(size) / settingOf(preset, size).value.number();
        const WordEnergy given = energy(stem + "_buffer_pj");
        return BufferConfig{spec.integer(size), {given.pj * energyGrowth(ratio), given.isEstimated || ratio != 1}};
    };
    const PresetConfig config{.output = buffer("output"),
                              .weight = buffer("weight"),
                              .input = buffer("input"),
                              .global = buffer("global"),
                              .globalBandwidth = spec.number("global_bandwidth"),
                              .dramBandwidth = spec.number("dram_bandwidth"),
                              .dram = energy("dram_pj"),
                              .mac = energy("mac_pj")};
    if (preset.name == "eyeriss") {
        return eyeriss(config, {spec.integer("pe_columns"), spec.integer("pe_rows")});
    }
    return simba(config,
                 {spec.integer("pes"), spec.integer("lanes"), spec.integer("lane_macs"), energy("register_pj")});
}

/// A preset's own DRAM keeps its speed at any clock. A bandwidth that a file or the user gives counts words a cycle.
void warnIfDramFollowsClock(const RunSpec& spec, Hardware& hardware)
{
    constexpr double timeloopClockMhz = 1000;
    const double clockMhz = spec.number("clock_mhz");
    double ownMhz = hardware.clockMhz.value_or(timeloopClockMhz);
    std::string remedy = "divide its bandwidths in the file";
    if (spec.file("arch") == nullptr) {
        ownMhz = settingOf(presetOf(spec), "clock_mhz").value.number();
        remedy = "leave dram_bandwidth to the preset, or divide it";
        const double wordsPerUs = settingOf(presetOf(spec), "dram_bandwidth").value.number() * ownMhz;
        if (std::abs(spec.number("dram_bandwidth") * clockMhz / wordsPerUs - 1) < 1e-3) {
            return;
        }
    }
    const Level& top = hardware.architecture.levels.back();
    if (top.hasBandwidthLimit() && std::abs(clockMhz / ownMhz - 1) > 1e-9) {
        hardware.warnings.push_back(fmt::format(
            "the bandwidth of {0} counts words a cycle, so at {1} MHz it is {2} times as fast as at the "
            "architecture's own {3} MHz. To keep its speed, {4} by {2}",
            top.name, readableNumber(clockMhz), readableNumber(clockMhz / ownMhz), readableNumber(ownMhz), remedy));
    }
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
    warnIfDramFollowsClock(spec, hardware);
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
    if (const InputFile* file = spec.file("workload"); file != nullptr && isTimeloopInput(*file)) {
        network = timeloopNetwork(*file);
        const std::int64_t own = commonBatch(network);
        for (NetworkLayer& layer : network.layers) {
            std::int64_t& samples = layer.shape.problem.sizes[N];
            samples = checkedMultiply(samples / own, spec.integer("batch"));
        }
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
        config.mappings = mappingsOf(spec, context, *config.network);
    }
    return config;
}

} // namespace accelscope::spatial
