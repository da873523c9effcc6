#include "simulators/shared/array/setup/accelerator_parameters.h"

#include "core/base/units.h"
#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "simulators/shared/array/setup/config_file.h"

#include <fmt/core.h>

namespace accelscope::systolic {
namespace {

using namespace declare;

Condition isPhysical()
{
    return {"convention", {"physical"}};
}

std::vector<Parameter> arrayParameters()
{
    constexpr double maxSide = 1 << 20;
    return {
        file("config", "Accelerator", "A preset, or a .cfg file of SCALE-Sim 1, 2 or 3. It sets the parameters below.",
             {".cfg"})
            .orWords(loadPresets("presets/systolic/accelerators.yaml"))
            .byDefault("generic")
            .implying([](const InputFile& config) { return readConfigFile(config).settings; })
            .about(Topic::Hardware),
        integer("rows", "Rows", "The array's height in cells.").range(1, maxSide).byDefault(32).about(Topic::Hardware),
        integer("cols", "Columns", "The array's width in cells.")
            .range(1, maxSide)
            .byDefault(32)
            .about(Topic::Hardware),
        choice("dataflow", "Dataflow", "Which operand stays in the cells.",
               {{"ws", "Weight stationary", "K lies along the rows and N along the columns; M streams."},
                {"os", "Output stationary", "M lies along the rows and N along the columns; K streams."},
                {"is", "Input stationary", "K lies along the rows and M along the columns; N streams."},
                {"best", "Best per layer", "Each layer takes the dataflow with the fewest total cycles."}}),
        choice("convention", "Convention", "How cycles and accesses are counted.",
               {{"physical", "Physical", "Elapsed cycles with drain, and true counts."},
                {"scalesim", "SCALE-Sim", "SCALE-Sim's figures, its oddities included."}})
            .group("Timing"),
        integer("arrays", "Arrays", "Of that size. They share the SRAMs and DRAM, and divide each layer between them.")
            .range(1, 1024)
            .byDefault(1)
            .when(isPhysical())
            .about(Topic::Hardware)};
}

std::vector<Parameter> channelParameters()
{
    return {number("bandwidth", "DRAM bandwidth",
                   "Shared by all operands, for reads and writes. A preset's keeps its GB/s under another clock.")
                .inverseTo("clock_mhz")
                .unit("bytes/cycle")
                .range(0.001, 1e12)
                .orWords({{"unlimited", "Unlimited", "The array never stalls."}})
                .byDefault("unlimited")
                .when({"dram", {"ideal"}})
                .about(Topic::Hardware),
            choice("dram_layout", "Layout in DRAM", "It sets the runs and strides of each tile's transfers.",
                   {{"row-major", "Row-major", "Channels come last, so a tile is a short run from each of many rows."},
                    {"tiled", "Tiled", "Each tile's words lie together, as a compiler may arrange them."}})
                .when({"dram", {"ideal"}, true})
                .group("DRAM")};
}

std::vector<Parameter> memoryParameters()
{
    const auto sram = [](const char* name, const char* label, const char* help, int kib) {
        return integer(name, label, help).unit("KiB").range(1, 1e12).byDefault(kib);
    };
    return {sram("ifmap_kib", "Input SRAM", "Half keeps inputs for reuse; half buffers transfers.", 512),
            sram("filter_kib", "Filter SRAM", "Half keeps weights for reuse; half buffers transfers.", 512),
            sram("ofmap_kib", "Output SRAM", "Half keeps partial sums; half buffers transfers.", 256),
            integer("accumulator_bits", "Partial-sum precision", "By default that of an activation, as in SCALE-Sim.")
                .unit("bits")
                .range(1, 128),
            flag("keep_activations", "Keep activations on chip",
                 "Activations pass between layers in half the input SRAM, while all live ones fit there.")
                .when(isPhysical())};
}

std::vector<Parameter> timingParameters()
{
    return {
        number("clock_mhz", "Clock", "Of the array and the vector unit.").unit("MHz").range(0.001, 1e6).byDefault(1000),
        flag("overlap_weights", "Overlap weight loading",
             "As in the TPU, the next tile's stationary operand shifts in while this tile streams. It does "
             "not change output-stationary layers.")
            .when(isPhysical()),
        integer("max_stream", "Longest stream",
                "A longer weight- or input-stationary stream is cut into pieces, so that its partial sums fit on "
                "chip. Each piece loads all the tiles again. A preset's follows the columns.")
            .inverseTo("cols")
            .unit("steps")
            .range(1, 1e18)
            .orWords({{"unlimited", "Unlimited", "A tile streams the whole layer, as in SCALE-Sim."},
                      {"auto", "auto", "Each layer halves its stream as often as gives the fewest cycles."}})
            .byDefault("unlimited")
            .when(isPhysical()),
        integer("vector_lanes", "Vector lanes",
                "Operations a cycle in the vector unit. By default one for each column.")
            .range(1, 1e9)};
}

std::vector<Parameter> technologyParameters()
{
    const auto cost = [](const char* name, const char* label, const char* help, const char* unit) {
        return number(name, label, fmt::format("{} By default, it follows from the node and the sizes.", help))
            .unit(unit)
            .range(0, 1e9);
    };
    return {numberFormatParameter(),
            cost("mac_pj", "MAC energy",
                 "At 8 x 8 bits, with the cell's registers and wires. It scales with the product of the widths.", "pJ"),
            cost("sram_pj_per_byte", "SRAM energy", "At 1 MiB, with its wires. It scales with the root of the size.",
                 "pJ/byte"),
            number("dram_pj_per_byte", "DRAM energy", "For a read or a write. By default, that of its kind.")
                .unit("pJ/byte")
                .range(0, 1e9),
            cost("vector_pj", "Vector energy", "For one operation, with its registers.", "pJ"),
            cost("leakage_mw_per_mm2", "Standby power", "Leakage and clock, over the whole area.", "mW/mm²"),
            cost("cell_um2", "Cell area", "At 8 x 8 bits. It scales with the product of the widths.", "µm²"),
            cost("sram_mm2_per_mib", "SRAM area", "With its wiring.", "mm²/MiB"),
            cost("lane_um2", "Vector lane area", "Of one lane.", "µm²")};
}

} // namespace

std::vector<Parameter> designParameters()
{
    return concatenated<Parameter>({arrayParameters(),
                                    {nodeParameter()},
                                    dramParameters(),
                                    channelParameters(),
                                    group("Memory", memoryParameters()),
                                    group("Timing", timingParameters())});
}

std::vector<Parameter> unitCostParameters()
{
    return group("Energy and area", concatenated({technologyParameters(), costFactorParameters()}));
}

Accelerator acceleratorOf(const RunSpec& spec)
{
    const auto isOn = [&spec](std::string_view name) { return spec.has(name) && spec.boolean(name); };
    const auto given = [&spec](std::string_view name) {
        return spec.has(name) ? std::optional(spec.number(name)) : std::nullopt;
    };
    const std::int64_t arrays = spec.has("arrays") ? spec.integer("arrays") : 1;
    Accelerator accelerator{
        .design = {.shape = {.rows = spec.integer("rows"), .columns = spec.integer("cols")},
                   .ifmapBytes = spec.integer("ifmap_kib") * bytesPerKib,
                   .filterBytes = spec.integer("filter_kib") * bytesPerKib,
                   .ofmapBytes = spec.integer("ofmap_kib") * bytesPerKib,
                   .accumulatorBits =
                       spec.has("accumulator_bits") ? static_cast<int>(spec.integer("accumulator_bits")) : 0,
                   .overlapsLoading = isOn("overlap_weights"),
                   .maxStream = spec.parameters["max_stream"].isNumber() ? spec.integer("max_stream") : 0,
                   .searchesStream = spec.is("max_stream", "auto"),
                   .convention = spec.is("convention", "scalesim") ? Convention::ScaleSim : Convention::Physical,
                   .arrays = arrays},
        .clockMhz = spec.number("clock_mhz"),
        .vectorLanes = spec.has("vector_lanes") ? spec.integer("vector_lanes") : spec.integer("cols") * arrays,
        .memory = dramOf(spec),
        .layout = spec.is("dram_layout", "tiled") ? Layout::Tiled : Layout::RowMajor,
        .nodeNm = spec.number("node_nm"),
        .format = numberFormatOf(spec),
        .given = {.macPj = given("mac_pj"),
                  .sramPjPerByte = given("sram_pj_per_byte"),
                  .vectorPj = given("vector_pj"),
                  .standbyMwPerMm2 = given("leakage_mw_per_mm2"),
                  .cellUm2 = given("cell_um2"),
                  .sramMm2PerMib = given("sram_mm2_per_mib"),
                  .laneUm2 = given("lane_um2")},
        .factors = costFactorsOf(spec)};
    for (const Dataflow dataflow :
         {Dataflow::WeightStationary, Dataflow::OutputStationary, Dataflow::InputStationary}) {
        if (spec.is("dataflow", dataflowName(dataflow))) {
            accelerator.dataflow = dataflow;
        }
    }
    if (accelerator.memory.device) {
        accelerator.bytesPerCycle = accelerator.memory.device->peakGbPerSecond() * 1e3 / accelerator.clockMhz;
    } else if (!spec.is("bandwidth", "unlimited")) {
        accelerator.bytesPerCycle = spec.number("bandwidth");
    }
    if (accelerator.bytesPerCycle) {
        accelerator.design.channel = DramChannel(*accelerator.bytesPerCycle);
    }
    if (isOn("keep_activations")) {
        accelerator.activationRoomBits = accelerator.design.ifmapBytes / 2 * 8;
    }
    return accelerator;
}

} // namespace accelscope::systolic
