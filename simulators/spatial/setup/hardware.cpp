#include "simulators/spatial/setup/hardware.h"

#include "core/base/checked.h"
#include "core/base/resources.h"
#include "simulators/spatial/timeloop/constraints_reader.h"
#include "simulators/spatial/timeloop/document.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

const std::vector<Choice>& presets()
{
    static const std::vector<Choice> choices = loadPresets("presets/spatial/architectures.yaml");
    return choices;
}

std::vector<Directive> bundledConstraints(const std::string& name)
{
    return readConstraintSections(parseYaml(name, resource("presets/spatial/" + name + ".yaml")));
}

/// Makes the levels of a preset from its parameters.
class PresetBuilder {
public:
    explicit PresetBuilder(const RunSpec& spec)
        : m_spec(spec), m_preset(*std::ranges::find(presets(), spec.text("arch"), &Choice::name))
    {
    }

    [[nodiscard]] Architecture simba() const
    {
        const std::int64_t pes = m_spec.integer("pes");
        const std::int64_t lanes = checkedMultiply(pes, m_spec.integer("lanes"));
        const std::int64_t macs = checkedMultiply(lanes, m_spec.integer("lane_macs"));
        Level registers{units("Registers", {macs, 1}, 8, m_spec.number("register_pj"))};
        registers.entries = 1;
        Level dram = memory({"DRAM", 1, 1, 8}, 64);
        dram.readBandwidth = dram.writeBandwidth = m_spec.number("dram_bandwidth") / 2;
        return {.arithmetic = units("MAC", {macs, 1}, 8, m_spec.number("mac_pj")),
                .levels = {registers, buffer(units("AccumulationBuffer", {lanes, 1}, 24), "output", 1),
                           buffer(units("WeightBuffer", {lanes, 1}, 8), "weight", 8),
                           buffer(units("InputBuffer", {pes, 1}, 8), "input", 8), globalBuffer(8, 8), dram}};
    }

    [[nodiscard]] Architecture eyeriss() const
    {
        const FanOut mesh{m_spec.integer("pe_columns"), m_spec.integer("pe_rows")};
        Level dram = memory({"DRAM", 1, 1, 16}, 4);
        dram.sharedBandwidth = m_spec.number("dram_bandwidth");
        return {.arithmetic = units("MAC", mesh, 16, m_spec.number("mac_pj")),
                .levels = {buffer(units("PsumSpad", mesh, 16), "output", 1),
                           buffer(units("WeightSpad", mesh, 16), "weight", 1),
                           buffer(units("InputSpad", mesh, 16), "input", 1), globalBuffer(16, 4), dram}};
    }

private:
    static Units units(std::string name, FanOut mesh, std::int64_t wordBits, double energyPj = 0)
    {
        return {.name = std::move(name),
                .instances = mesh.total(),
                .meshX = mesh.x,
                .wordBits = wordBits,
                .energyPj = energyPj};
    }

    /// The energy parameter is for the preset's own size.
    [[nodiscard]] Level buffer(Units units, const std::string& stem, std::int64_t blockSize) const
    {
        const std::string size = stem + "_buffer_words";
        const double presetWords = std::ranges::find(m_preset.settings, size, &Setting::parameter)->value.number();
        Level level{std::move(units)};
        level.entries = m_spec.integer(size);
        level.blockSize = blockSize;
        level.energyPj = m_spec.number(stem + "_buffer_pj") * static_cast<double>(blockSize) *
                         energyGrowth(static_cast<double>(level.entries) / presetWords);
        return level;
    }

    [[nodiscard]] Level globalBuffer(std::int64_t wordBits, std::int64_t blockSize) const
    {
        Level level = buffer(units("GlobalBuffer", {}, wordBits), "global", blockSize);
        level.readBandwidth = level.writeBandwidth = m_spec.number("global_bandwidth");
        return level;
    }

    [[nodiscard]] Level memory(Units units, std::int64_t blockSize) const
    {
        Level level{std::move(units)};
        level.blockSize = blockSize;
        level.energyPj = m_spec.number("dram_pj") * static_cast<double>(blockSize);
        return level;
    }

    const RunSpec& m_spec;
    const Choice& m_preset;
};

Hardware presetHardware(const RunSpec& spec)
{
    static const std::vector<Directive> simbaBypass = bundledConstraints("simba-bypass");
    static const std::vector<Directive> eyerissBypass = bundledConstraints("eyeriss-bypass");
    const PresetBuilder builder(spec);
    return spec.is("arch", "simba") ? Hardware{builder.simba(), simbaBypass}
                                    : Hardware{builder.eyeriss(), eyerissBypass};
}

Parameter count(std::string name, std::string label, std::string help, const char* preset)
{
    return {.name = std::move(name),
            .label = std::move(label),
            .help = std::move(help),
            .minimum = 1,
            .maximum = maxInstances,
            .appliesWhen = {{"arch", {preset}}},
            .group = "Hardware"};
}

Parameter ofPresets(Parameter parameter)
{
    parameter.appliesWhen = {{"arch", {Condition::anyFile}, true}};
    return parameter;
}

Parameter words(std::string name, std::string label, std::string help)
{
    return ofPresets({.name = std::move(name),
                      .label = std::move(label),
                      .help = std::move(help),
                      .minimum = 1,
                      .maximum = 1e10,
                      .unit = "words",
                      .group = "Hardware"});
}

Parameter bandwidth(std::string name, std::string label, std::string help)
{
    return ofPresets({.name = std::move(name),
                      .label = std::move(label),
                      .help = std::move(help),
                      .kind = ParameterKind::Number,
                      .minimum = 0.01,
                      .maximum = 1e9,
                      .unit = "words/cycle",
                      .group = "Hardware"});
}

Parameter energy(std::string name, std::string label, std::string help)
{
    return ofPresets({.name = std::move(name),
                      .label = std::move(label),
                      .help = std::move(help),
                      .kind = ParameterKind::Number,
                      .maximum = 1e9,
                      .unit = "pJ",
                      .group = "Energy"});
}

} // namespace

Parameter architectureParameter()
{
    return {.name = "arch",
            .label = "Architecture",
            .help = "A preset, or a Timeloop architecture in the flat, v0.3 or v0.4 form, with any constraints in it.",
            .kind = ParameterKind::File,
            .fallback = "simba",
            .choices = presets(),
            .extensions = {".yaml", ".yml"},
            .fileSettings = [](const InputFile& file) {
                std::vector<Setting> settings{{"links", true}};
                if (const std::optional<double> clockMhz = readHardware(parseTimeloop(file)).clockMhz) {
                    settings.push_back({"clock_mhz", *clockMhz});
                }
                return settings;
            }};
}

std::vector<Parameter> hardwareParameters()
{
    const std::string growth = " For a word, at the preset's size; it grows with the cube root of the size.";
    return {
        {.name = "scale",
         .label = "Scale",
         .help = "Multiplies the processing elements, and the capacity and bandwidth of the levels that they share.",
         .fallback = 1,
         .minimum = 1,
         .maximum = 16384},
        {.name = "links",
         .label = "Neighbour links",
         .help = "Whether adjacent instances hand data on, as Timeloop assumes. Searches take it as off.",
         .kind = ParameterKind::Boolean,
         .fallback = false,
         .group = "Hardware"},
        {.name = "clock_mhz",
         .label = "Clock",
         .help = "It only turns cycles into time.",
         .kind = ParameterKind::Number,
         .fallback = 1000.0,
         .minimum = 1e-3,
         .maximum = 1e6,
         .unit = "MHz",
         .group = "Hardware",
         .provenance = {Mark::Estimated, "Timeloop's usual cycle of 1 ns"}},
        count("pes", "Processing elements", "Each has an input buffer and its own lanes.", "simba"),
        count("lanes", "Lanes", "In a processing element. Each has a weight buffer and an accumulation buffer.",
              "simba"),
        count("lane_macs", "MACs in a lane", "Each has a register for one weight.", "simba"),
        count("pe_columns", "Columns", "Of processing elements, along X.", "eyeriss"),
        count("pe_rows", "Rows", "Of processing elements, along Y.", "eyeriss"),
        words("output_buffer_words", "Output buffer", "Partial sums in one lane or processing element."),
        words("weight_buffer_words", "Weight buffer", "Weights in one lane or processing element."),
        words("input_buffer_words", "Input buffer", "Inputs in one processing element."),
        words("global_buffer_words", "Global buffer", "Inputs and outputs, shared by all processing elements."),
        bandwidth("global_bandwidth", "Global buffer bandwidth", "For reads, and as much again for writes."),
        bandwidth("dram_bandwidth", "DRAM bandwidth",
                  "Simba has half for reads and half for writes; Eyeriss shares all of it."),
        energy("mac_pj", "MAC energy", "Of one multiply-accumulate."),
        {.name = "register_pj",
         .label = "Register energy",
         .help = "Of one access to a weight register.",
         .kind = ParameterKind::Number,
         .maximum = 1e9,
         .unit = "pJ",
         .appliesWhen = {{"arch", {"simba"}}},
         .group = "Energy"},
        energy("output_buffer_pj", "Output buffer energy", "Of an access." + growth),
        energy("weight_buffer_pj", "Weight buffer energy", "Of an access." + growth),
        energy("input_buffer_pj", "Input buffer energy", "Of an access." + growth),
        energy("global_buffer_pj", "Global buffer energy", "Of an access." + growth),
        energy("dram_pj", "DRAM energy", "Of an access, for a word."),
    };
}

Parameter constraintsParameter()
{
    return {.name = "constraints",
            .label = "Constraints",
            .help = "Limits on schedules beyond the architecture's own: a dataflow, or a file of Timeloop constraints.",
            .kind = ParameterKind::File,
            .fallback = "none",
            .choices = {{"none", "Unconstrained", "Any loops at any level."},
                        {"row-stationary", "Row-stationary",
                         "Eyeriss's dataflow: a filter row stays in each processing element, filter rows go down the "
                         "array, and output rows across it."}},
            .group = "Search",
            .extensions = {".yaml", ".yml"}};
}

Hardware loadHardware(const RunSpec& spec, RunContext& context)
{
    const InputFile* file = spec.file("arch");
    Hardware hardware = file == nullptr ? presetHardware(spec)
                                        : *context.shared<Hardware>("spatial hardware\n" + file->digest + file->name,
                                                                    [&] { return readHardware(parseTimeloop(*file)); });
    hardware.architecture = scaled(std::move(hardware.architecture), spec.integer("scale"));
    if (const std::string fault = findStructuralFault(hardware.architecture); !fault.empty()) {
        throw InputError::inParameter(spec.integer("scale") > 1 ? "scale" : "arch", fault);
    }
    return hardware;
}

std::shared_ptr<const std::vector<Directive>> loadConstraints(const RunSpec& spec, RunContext& context)
{
    const InputFile* file = spec.file("constraints");
    const std::string key =
        "spatial constraints\n" + (file != nullptr ? file->digest + file->name : spec.text("constraints"));
    return context.shared<std::vector<Directive>>(key, [&] {
        if (file == nullptr) {
            return spec.is("constraints", "none") ? std::vector<Directive>()
                                                  : bundledConstraints(spec.text("constraints"));
        }
        const YamlNode root = parseTimeloop(*file);
        std::vector<Directive> directives = root.isMap() ? readConstraintSections(root) : readDirectives(root);
        if (directives.empty()) {
            throw root.error("there are no constraints here. List them under 'constraints: targets:'");
        }
        return directives;
    });
}

std::string findDataflowMismatch(const RunSpec& spec, const Architecture& architecture)
{
    if (spec.is("constraints", "row-stationary")) {
        for (const char* name : {"PsumSpad", "WeightSpad", "InputSpad", "GlobalBuffer"}) {
            if (std::ranges::find(architecture.levels, name, &Level::name) == architecture.levels.end()) {
                return fmt::format(
                    "the constraints 'row-stationary' are for the levels of arch=eyeriss, and this architecture "
                    "has no {}. Give a file of constraints for its own levels",
                    name);
            }
        }
    }
    return {};
}

} // namespace accelscope::spatial
