#include "simulators/spatial/setup/presets.h"

#include "core/base/checked.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "simulators/spatial/setup/level_settings.h"
#include "simulators/spatial/timeloop/constraints_reader.h"

#include <algorithm>
#include <span>
#include <utility>

namespace accelscope::spatial {
namespace {

constexpr auto sram = Construction::Kind::Sram;
constexpr auto registers = Construction::Kind::Registers;

Level bufferOf(const char* name, FanOut mesh, Construction::Kind kind, std::int64_t wordBits, std::int64_t blockSize)
{
    Level level{{.name = name,
                 .instances = mesh.total(),
                 .meshX = mesh.x,
                 .wordBits = wordBits,
                 .isEnergyEstimated = true,
                 .construction = {.kind = kind}}};
    level.blockSize = blockSize;
    return level;
}

Level sized(Level level, const RunSpec& spec, const std::string& stem)
{
    level.entries = wordsOf(spec, stem + "_words", level.wordBits);
    level.parameters = stem + "_words " + stem + "_pj";
    return level;
}

Level grouped(Level level, const char* group, const char* parameters)
{
    level.group = group;
    level.groupParameters = parameters;
    return level;
}

Level globalBufferOf(const RunSpec& spec, std::int64_t wordBits, std::int64_t blockSize)
{
    Level level = sized(bufferOf("GlobalBuffer", {}, sram, wordBits, blockSize), spec, "global_buffer");
    level.readBandwidth = level.writeBandwidth = wordsPerCycleOf(spec, "global_bandwidth", wordBits);
    level.parameters += " global_bandwidth";
    return level;
}

Level dramLevelOf(const RunSpec& spec, std::int64_t wordBits, std::int64_t blockSize)
{
    Level level = bufferOf("DRAM", {}, Construction::Kind::Dram, wordBits, blockSize);
    level.sharedBandwidth = spec.has("dram_bandwidth") ? wordsPerCycleOf(spec, "dram_bandwidth", wordBits) : 0;
    level.parameters = "dram_bandwidth dram_pj";
    return level;
}

/// Half of the bandwidth is for reads, and half for writes.
Level withHalves(Level level)
{
    level.readBandwidth = level.writeBandwidth = std::exchange(level.sharedBandwidth, 0) / 2;
    return level;
}

Units macsOf(FanOut mesh, std::int64_t wordBits, std::int64_t accumulatorBits)
{
    return {.name = "MAC",
            .instances = mesh.total(),
            .meshX = mesh.x,
            .wordBits = wordBits,
            .isEnergyEstimated = true,
            .construction = {.kind = Construction::Kind::IntegerMac, .accumulatorBits = accumulatorBits},
            .parameters = "mac_pj"};
}

Hardware simba(const RunSpec& spec, std::int64_t peFactor)
{
    static const std::vector<Directive> bypass = bundledConstraints("simba-bypass");
    const FanOut pes{spec.integer("pes") * peFactor};
    const FanOut lanes{checkedMultiply(pes.x, spec.integer("lanes"))};
    const FanOut macs{checkedMultiply(lanes.x, spec.integer("lane_macs"))};
    Level weight = grouped(bufferOf("Registers", macs, registers, 8, 1), "Cell", "lane_macs");
    weight.entries = 1;
    weight.parameters = "register_pj";
    return {
        {.arithmetic = macsOf(macs, 8, 24),
         .levels = {weight, sized(bufferOf("AccumulationBuffer", lanes, sram, 24, 1), spec, "output_buffer"),
                    grouped(sized(bufferOf("WeightBuffer", lanes, sram, 8, 8), spec, "weight_buffer"), "Lane", "lanes"),
                    grouped(sized(bufferOf("InputBuffer", pes, sram, 8, 8), spec, "input_buffer"), "PE", "pes scale"),
                    globalBufferOf(spec, 8, 8), withHalves(dramLevelOf(spec, 8, 64))}},
        bypass};
}

/// The scratchpads are register files, as in Accelergy's model of the chip.
Hardware eyeriss(const RunSpec& spec)
{
    static const std::vector<Directive> bypass = bundledConstraints("eyeriss-bypass");
    const FanOut mesh{spec.integer("pe_columns"), spec.integer("pe_rows")};
    const auto scratchpad = [&](const char* name, const std::string& stem) {
        return sized(bufferOf(name, mesh, registers, 16, 1), spec, stem);
    };
    Level global = globalBufferOf(spec, 16, 4);
    global.construction.banks = 27; // published: Chen et al., IEEE JSSC 52(1), 2017
    return {{.arithmetic = macsOf(mesh, 16, 16),
             .levels = {scratchpad("PsumSpad", "output_buffer"), scratchpad("WeightSpad", "weight_buffer"),
                        grouped(scratchpad("InputSpad", "input_buffer"), "PE", "pe_columns pe_rows scale"), global,
                        dramLevelOf(spec, 16, 4)}},
            bypass};
}

/// Published: the architectures of Ceiba's experiments (github.com/FuyuWang/Ceiba at e52eeb8) give every buffer below
/// the global one 2 words a cycle each way, and blocks of 4 words.
void limitLocalBuffers(Architecture& architecture)
{
    for (Level& level : std::span(architecture.levels).first(architecture.levels.size() - 2)) {
        if (level.entries > 0) {
            level.readBandwidth = level.writeBandwidth = 2;
            level.blockSize = std::min<std::int64_t>(4, level.entries);
        }
    }
}

/// Their schedules do not say along which axis a loop lies, so each fan-out is a line at any scale.
Hardware ceibaSimba(const RunSpec& spec)
{
    Hardware hardware = simba(spec, spec.integer("scale"));
    limitLocalBuffers(hardware.architecture);
    return hardware;
}

/// The global buffer feeds the columns, and a level that stores nothing feeds each column's rows. The rows grow first.
Hardware ceibaEyeriss(const RunSpec& spec)
{
    static const std::vector<Directive> bypass = bundledConstraints("ceiba-eyeriss-bypass");
    const std::int64_t widening = shorterSide(spec.integer("scale"));
    const FanOut mesh{spec.integer("pe_columns") * widening,
                      spec.integer("pe_rows") * (spec.integer("scale") / widening)};
    (void)checkedMultiply(mesh.x, mesh.y);
    const auto registerFile = [&](const char* name, const std::string& stem) {
        return sized(bufferOf(name, mesh, registers, 16, 1), spec, stem);
    };
    Level column = grouped(bufferOf("DummyBuffer", {mesh.x}, registers, 16, 4), "Column", "pe_columns scale");
    column.entries = 0;
    Level global = globalBufferOf(spec, 16, 4);
    global.construction.banks = 32;
    Hardware hardware{
        {.arithmetic = macsOf(mesh, 16, 16),
         .levels = {registerFile("PsumRegFile", "output_buffer"), registerFile("WeightRegFile", "weight_buffer"),
                    grouped(registerFile("InputRegFile", "input_buffer"), "PE", "pe_rows scale"), column, global,
                    withHalves(dramLevelOf(spec, 16, 1))}},
        bypass};
    limitLocalBuffers(hardware.architecture);
    return hardware;
}

} // namespace

bool presetScalesItself(const RunSpec& spec)
{
    return spec.is("arch", "ceiba-simba") || spec.is("arch", "ceiba-eyeriss");
}

Hardware presetHardware(const RunSpec& spec)
{
    if (presetScalesItself(spec)) {
        return spec.is("arch", "ceiba-simba") ? ceibaSimba(spec) : ceibaEyeriss(spec);
    }
    return spec.is("arch", "eyeriss") ? eyeriss(spec) : simba(spec, 1);
}

void applyGivenEnergies(const RunSpec& spec, Architecture& architecture)
{
    const auto findGiven = [&](Units& units) -> std::optional<double> {
        for (const std::string_view name : split(units.parameters, ' ')) {
            if (name.ends_with("_pj") && spec.has(name)) {
                units.isEnergyEstimated = false;
                return spec.number(name);
            }
        }
        return std::nullopt;
    };
    architecture.arithmetic.energyPj = findGiven(architecture.arithmetic).value_or(architecture.arithmetic.energyPj);
    for (Level& level : architecture.levels) {
        if (const std::optional<double> wordPj = findGiven(level)) {
            level.setAccessPj(*wordPj * static_cast<double>(level.blockSize));
        }
    }
}

const std::vector<Choice>& architecturePresets()
{
    static const std::vector<Choice> choices = loadPresets("presets/spatial/architectures.yaml");
    return choices;
}

std::vector<Directive> bundledConstraints(const std::string& name)
{
    return readConstraintSections(parseYaml(name, resource("presets/spatial/" + name + ".yaml")));
}

} // namespace accelscope::spatial
