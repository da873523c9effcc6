#include "simulators/spatial/setup/presets.h"

#include "core/base/checked.h"
#include "core/base/resources.h"
#include "simulators/spatial/timeloop/constraints_reader.h"

namespace accelscope::spatial {
namespace {

Units meshOf(const char* name, FanOut mesh, std::int64_t wordBits, WordEnergy energy = {})
{
    return {.name = name,
            .instances = mesh.total(),
            .meshX = mesh.x,
            .wordBits = wordBits,
            .energyPj = energy.pj,
            .isEnergyEstimated = energy.isEstimated};
}

Level bufferOf(Units units, BufferConfig buffer, std::int64_t blockSize)
{
    Level level{std::move(units)};
    level.entries = buffer.words;
    level.blockSize = blockSize;
    level.energyPj = buffer.energy.pj * static_cast<double>(blockSize);
    level.isEnergyEstimated = buffer.energy.isEstimated;
    return level;
}

Level globalBufferOf(const PresetConfig& config, std::int64_t wordBits, std::int64_t blockSize)
{
    Level level = bufferOf(meshOf("GlobalBuffer", {}, wordBits), config.global, blockSize);
    level.readBandwidth = level.writeBandwidth = config.globalBandwidth;
    return level;
}

} // namespace

Hardware simba(const PresetConfig& config, const SimbaArray& array)
{
    static const std::vector<Directive> bypass = bundledConstraints("simba-bypass");
    const FanOut lanes{checkedMultiply(array.pes, array.lanes)};
    const FanOut macs{checkedMultiply(lanes.x, array.laneMacs)};
    Level dram = bufferOf(meshOf("DRAM", {}, 8), {unlimitedWords, config.dram}, 64);
    dram.readBandwidth = dram.writeBandwidth = config.dramBandwidth / 2;
    return {{.arithmetic = meshOf("MAC", macs, 8, config.mac),
             .levels = {bufferOf(meshOf("Registers", macs, 8), {1, array.registers}, 1),
                        bufferOf(meshOf("AccumulationBuffer", lanes, 24), config.output, 1),
                        bufferOf(meshOf("WeightBuffer", lanes, 8), config.weight, 8),
                        bufferOf(meshOf("InputBuffer", {array.pes}, 8), config.input, 8), globalBufferOf(config, 8, 8),
                        dram}},
            bypass};
}

Hardware eyeriss(const PresetConfig& config, FanOut mesh)
{
    static const std::vector<Directive> bypass = bundledConstraints("eyeriss-bypass");
    Level dram = bufferOf(meshOf("DRAM", {}, 16), {unlimitedWords, config.dram}, 4);
    dram.sharedBandwidth = config.dramBandwidth;
    return {{.arithmetic = meshOf("MAC", mesh, 16, config.mac),
             .levels = {bufferOf(meshOf("PsumSpad", mesh, 16), config.output, 1),
                        bufferOf(meshOf("WeightSpad", mesh, 16), config.weight, 1),
                        bufferOf(meshOf("InputSpad", mesh, 16), config.input, 1), globalBufferOf(config, 16, 4), dram}},
            bypass};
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
