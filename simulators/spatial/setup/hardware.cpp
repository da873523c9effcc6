#include "simulators/spatial/setup/hardware.h"

#include "core/base/text.h"
#include "simulators/spatial/setup/level_settings.h"
#include "simulators/spatial/setup/presets.h"
#include "simulators/spatial/setup/technology.h"
#include "simulators/spatial/timeloop/accelergy_tables.h"
#include "simulators/spatial/timeloop/design_writer.h"
#include "simulators/spatial/timeloop/parsing/project.h"

#include <fmt/core.h>

#include <cmath>

namespace accelscope::spatial {
namespace {

double presetValue(const RunSpec& spec, const std::string& parameter)
{
    const Choice& preset = *std::ranges::find(architecturePresets(), spec.text("arch"), &Choice::name);
    return std::ranges::find(preset.settings, parameter, &Setting::parameter)->value.number();
}

/// A preset's own DRAM keeps its speed at any clock. A bandwidth that a file or the user gives counts words a cycle.
void warnIfDramFollowsClock(const RunSpec& spec, Hardware& hardware)
{
    constexpr double timeloopClockMhz = 1000;
    const double clockMhz = spec.number("clock_mhz");
    double ownMhz = hardware.clockMhz.value_or(timeloopClockMhz);
    if (spec.file("arch") == nullptr) {
        ownMhz = presetValue(spec, "clock_mhz");
        const double wordsPerUs = presetValue(spec, "dram_bandwidth") * ownMhz;
        if (spec.parameters["dram_bandwidth"].isText() ||
            std::abs(spec.number("dram_bandwidth") * clockMhz / wordsPerUs - 1) < 1e-3) {
            return;
        }
    }
    const Level& top = hardware.architecture.levels.back();
    if (top.hasBandwidthLimit() && std::abs(clockMhz / ownMhz - 1) > 1e-9) {
        hardware.warnings.push_back(fmt::format(
            "the bandwidth of {0} counts words a cycle, so at {1} MHz it is {2} times as fast as at the "
            "architecture's own {3} MHz. To keep its speed, give level.{0}.bandwidth in GB/s, or pick a dram",
            top.name, readableNumber(clockMhz), readableNumber(clockMhz / ownMhz), readableNumber(ownMhz)));
    }
}

/// The device's peak rate takes the place of the outermost level's bandwidths.
void attachDevice(const RunSpec& spec, const dram::Device& device, Architecture& architecture)
{
    Level& top = architecture.levels.back();
    if (!top.isDram()) {
        throw InputError::inParameter("dram",
                                      fmt::format("the outermost level, {}, is no DRAM. Give dram=ideal, or add a "
                                                  "level of the class DRAM above it",
                                                  inQuotes(top.name)));
    }
    top.readBandwidth = top.writeBandwidth = 0;
    top.sharedBandwidth = 8e3 / (dram::leastNsPerByte(device) * spec.number("clock_mhz") *
                                 static_cast<double>(top.wordBits * top.instances));
    architecture.dram = {device, spec.is("dram_layout", "nhwc"), spec.boolean("packed_weights")};
}

/// The file may hold both tables, and Accelergy's other sections.
void readTableFile(const InputFile* file, std::string_view key, void (*read)(const YamlNode&, Hardware&),
                   Hardware& hardware)
{
    if (file == nullptr) {
        return;
    }
    const YamlNode root = parseWithIncludes(ownFiles(*file).front(), *file);
    const YamlNode* table = root.isMap() ? findSection(root, {key}) : nullptr;
    if (table == nullptr) {
        throw root.error(fmt::format("there is no '{0}' section. Give the {0}.yaml that Accelergy writes", key));
    }
    read(*table, hardware);
}

Hardware withTables(const RunSpec& spec, Hardware hardware)
{
    readTableFile(spec.file("ert"), "ERT", readEnergyTable, hardware);
    readTableFile(spec.file("art"), "ART", readAreaTable, hardware);
    return hardware;
}

Hardware sharedDesign(const RunSpec& spec, RunContext& context)
{
    if (spec.file("arch") == nullptr) {
        return designOf(spec);
    }
    return *context.shared<Hardware>(spec, {"arch", "ert", "art"},
                                     [](const RunSpec& only, RunContext&) { return designOf(only); });
}

void warnOfEstimates(double nodeNm, Hardware& hardware)
{
    std::vector<std::string> names;
    for (const Level& level : hardware.architecture.levels) {
        if (level.isEnergyEstimated && level.entries > 0) {
            names.insert(names.begin(), level.name);
        }
    }
    if (hardware.architecture.arithmetic.isEnergyEstimated) {
        names.push_back(hardware.architecture.arithmetic.name);
    }
    if (!names.empty()) {
        hardware.warnings.push_back(
            fmt::format("the energy of {} is an estimate by our model at {} nm, with leakage, clock "
                        "and wires. For Accelergy's figures, give its table as ert=",
                        joined(names, ", "), readableNumber(nodeNm)));
    }
}

Technology technologyOf(const RunSpec& spec, const Dram& memory, const Level& top)
{
    const auto bits = [&](std::string_view name) { return spec.has(name) ? spec.integer(name) : 0; };
    const Construction& own = top.construction;
    const bool keepsType = own.dramPjPerBit > 0 && spec.is("dram_kind", own.dramKind);
    return {.nodeNm = spec.number("node_nm"),
            .clockMhz = spec.number("clock_mhz"),
            .format = numberFormatOf(spec),
            .precision = {bits("weight_bits"), bits("activation_bits")},
            .dramPjPerBit = keepsType ? own.dramPjPerBit : memory.pjPerByte / 8,
            .factors = costFactorsOf(spec)};
}

} // namespace

Hardware designOf(const RunSpec& spec)
{
    if (const InputFile* file = spec.file("arch")) {
        return withTables(spec, readHardware(parseTimeloop(*file)));
    }
    Hardware hardware = withTables(spec, presetHardware(spec));
    applyGivenEnergies(spec, hardware.architecture);
    return hardware;
}

bool hasOwnDesign(const RunSpec& spec)
{
    return spec.file("arch") != nullptr && isDesignText(spec.file("arch")->content);
}

Hardware resized(const RunSpec& spec, Hardware hardware)
{
    Architecture& architecture = hardware.architecture;
    architecture = scaled(std::move(architecture), presetScalesItself(spec) ? 1 : spec.integer("scale"));
    if (const std::string fault = findStructuralFault(architecture); !fault.empty()) {
        throw InputError::inParameter(spec.integer("scale") > 1 ? "scale" : "arch", fault);
    }
    markAccumulators(architecture);
    applyLevelSettings(spec.family("level."), spec.number("clock_mhz"), hardware);
    return hardware;
}

Hardware hardwareOf(const RunSpec& spec, const Dram& memory, RunContext& context)
{
    Hardware hardware = resized(spec, sharedDesign(spec, context));
    Architecture& architecture = hardware.architecture;
    const Record settings = spec.family("level.");
    const Level& top = architecture.levels.back();
    if (memory.device) {
        attachDevice(spec, *memory.device, architecture);
        if (setsBandwidth(settings, top)) {
            hardware.warnings.push_back(
                fmt::format("level.{}.bandwidth changes nothing under dram={}, whose speed is its own", top.name,
                            memory.device->name));
        }
    } else if (!setsBandwidth(settings, top)) {
        warnIfDramFollowsClock(spec, hardware);
    }
    if (spec.file("arch") != nullptr && !hasOwnDesign(spec)) {
        warnOfEstimates(spec.number("node_nm"), hardware);
    }
    applyTechnology(technologyOf(spec, memory, top), hardware);
    return hardware;
}

std::vector<Setting> architectureSettings(const InputFile& file)
{
    const Hardware hardware = readHardware(parseTimeloop(file));
    std::vector<Setting> settings{{"links", impliesLinks(file.content)}};
    if (hardware.clockMhz) {
        settings.push_back({"clock_mhz", *hardware.clockMhz});
    }
    if (hardware.nodeNm() > 0) {
        settings.push_back({"node_nm", hardware.nodeNm()});
    }
    if (hardware.architecture.arithmetic.construction.kind == Construction::Kind::FloatMac) {
        settings.push_back({"number_format", "float"});
    }
    if (const std::string_view kind = hardware.architecture.levels.back().construction.dramKind; !kind.empty()) {
        settings.push_back({"dram_kind", std::string(kind)});
    }
    return settings;
}

} // namespace accelscope::spatial
