#include "core/model/declarations.h"
#include "core/workload/workload_parameters.h"
#include "simulators/systolic/scalesim/config_file.h"
#include "simulators/systolic/systolic_descriptor.h"

namespace accelscope::systolic {
namespace {

constexpr const char* memoryGroup = "Memory";
constexpr const char* timingGroup = "Timing";
constexpr double maxSide = 1 << 20;

Parameter count(std::string name, std::string label, std::string help, Value fallback, double maximum,
                std::string unit = {}, std::string group = {})
{
    return {.name = std::move(name),
            .label = std::move(label),
            .help = std::move(help),
            .fallback = std::move(fallback),
            .minimum = 1,
            .maximum = maximum,
            .unit = std::move(unit),
            .group = std::move(group)};
}

Parameter physicalOption(std::string name, std::string label, std::string help, std::string group)
{
    return {.name = std::move(name),
            .label = std::move(label),
            .help = std::move(help),
            .kind = ParameterKind::Boolean,
            .fallback = false,
            .appliesWhen = {{"convention", {"physical"}}},
            .group = std::move(group)};
}

std::vector<Parameter> arrayParameters()
{
    return {
        {.name = "config",
         .label = "Accelerator",
         .help = "A preset, or a .cfg file of SCALE-Sim 1, 2 or 3. It sets the parameters below.",
         .kind = ParameterKind::File,
         .fallback = "generic",
         .choices = loadPresets("presets/systolic/accelerators.yaml"),
         .extensions = {".cfg"},
         .fileSettings = [](const InputFile& file) { return readConfigFile(file).settings; }},
        count("rows", "Rows", "The array's height in cells.", 32, maxSide),
        count("cols", "Columns", "The array's width in cells.", 32, maxSide),
        {.name = "dataflow",
         .label = "Dataflow",
         .help = "Which operand stays in the cells.",
         .kind = ParameterKind::Choice,
         .fallback = "ws",
         .choices = {{"ws", "Weight stationary", "K lies along the rows and N along the columns; M streams."},
                     {"os", "Output stationary", "M lies along the rows and N along the columns; K streams."},
                     {"is", "Input stationary", "K lies along the rows and M along the columns; N streams."},
                     {"best", "Best per layer", "Each layer takes the dataflow with the fewest total cycles."}}},
        {.name = "bandwidth",
         .label = "DRAM bandwidth",
         .help = "Shared by all operands, for reads and writes.",
         .kind = ParameterKind::Number,
         .fallback = "unlimited",
         .minimum = 0.001,
         .maximum = 1e12,
         .unit = "bytes/cycle",
         .choices = {{"unlimited", "Unlimited", "The array never stalls."}}},
        {.name = "convention",
         .label = "Convention",
         .help = "How cycles and accesses are counted.",
         .kind = ParameterKind::Choice,
         .fallback = "physical",
         .choices = {{"physical", "Physical", "Elapsed cycles with drain, and true counts."},
                     {"scalesim", "SCALE-Sim", "SCALE-Sim's figures, its oddities included."}}},
    };
}

std::vector<Parameter> memoryAndTimingParameters()
{
    constexpr double maxKib = 1e12;
    return {
        count("ifmap_kib", "Input SRAM", "Half keeps inputs for reuse; half buffers transfers.", 512, maxKib, "KiB",
              memoryGroup),
        count("filter_kib", "Filter SRAM", "Half keeps weights for reuse; half buffers transfers.", 512, maxKib, "KiB",
              memoryGroup),
        count("ofmap_kib", "Output SRAM", "Half keeps partial sums; half buffers transfers.", 256, maxKib, "KiB",
              memoryGroup),
        count("accumulator_bits", "Partial-sum precision", "By default that of an activation, as in SCALE-Sim.", {},
              128, "bits", memoryGroup),
        physicalOption("keep_activations", "Keep activations on chip",
                       "Activations pass between layers in half the input SRAM, while all live ones fit there.",
                       memoryGroup),
        {.name = "clock_mhz",
         .label = "Clock",
         .help = "Of the array and the vector unit.",
         .kind = ParameterKind::Number,
         .fallback = 1000,
         .minimum = 0.001,
         .maximum = 1e6,
         .unit = "MHz",
         .group = timingGroup},
        physicalOption("overlap_weights", "Overlap weight loading",
                       "As in the TPU, the next tile's stationary operand shifts in while this tile streams. It does "
                       "not change output-stationary layers.",
                       timingGroup),
        {.name = "max_stream",
         .label = "Longest stream",
         .help = "A longer weight- or input-stationary stream is cut into pieces, so that its partial sums fit on "
                 "chip. Each piece loads all the tiles again.",
         .fallback = "unlimited",
         .minimum = 1,
         .unit = "steps",
         .choices = {{"unlimited", "Unlimited", "A tile streams the whole layer, as in SCALE-Sim."}},
         .appliesWhen = {{"convention", {"physical"}}},
         .group = timingGroup},
        count("vector_lanes", "Vector lanes", "Operations a cycle in the vector unit. By default one for each column.",
              {}, 1e9, "", timingGroup),
    };
}

Parameter estimate(std::string name, std::string label, std::string help, double value, std::string unit,
                   std::string source)
{
    return {.name = std::move(name),
            .label = std::move(label),
            .help = std::move(help),
            .kind = ParameterKind::Number,
            .fallback = value,
            .maximum = 1e9,
            .unit = std::move(unit),
            .group = "Energy and area",
            .provenance = {Mark::Estimated, std::move(source)}};
}

std::vector<Parameter> technologyParameters()
{
    std::vector<Parameter> parameters{
        estimate("mac_pj", "MAC energy", "At 8 x 8 bits. It scales with the product of the widths.", 0.3, "pJ",
                 "An 8-bit multiply and a 32-bit add at 45 nm (Horowitz, ISSCC 2014)"),
        estimate("sram_pj_per_byte", "SRAM energy", "At 1 MiB. It scales with the root of the size.", 1.5, "pJ/byte",
                 "CACTI 7 at 32 nm, low operating power"),
        estimate("dram_pj_per_byte", "DRAM energy", "For a read or a write.", 64, "pJ/byte",
                 "LPDDR4 in Accelergy's CACTI plug-in"),
        estimate("vector_pj", "Vector energy", "For one operation, with its registers.", 1, "pJ",
                 "Between a 16-bit floating-point add and multiply at 45 nm"),
        estimate("leakage_mw_per_mm2", "Leakage", "Over the whole area, all the time.", 30, "mW/mm²",
                 "CACTI 7's 110 mW for 1 MiB at 32 nm, over the default SRAM density"),
        estimate("cell_um2", "Cell area", "At 8 x 8 bits. It scales with the product of the widths.", 1200, "µm²",
                 "A quarter of a die of about 330 mm² for TPU v1's 65,536 cells at 28 nm"),
        estimate("sram_mm2_per_mib", "SRAM area", "With its wiring.", 4, "mm²/MiB",
                 "Three tenths of a die of about 330 mm² for TPU v1's 24 MiB at 28 nm"),
        estimate("lane_um2", "Vector lane area", "Of one lane.", 10000, "µm²", "About eight cells"),
    };
    parameters[2].provenance.mark = Mark::Published;
    return parameters;
}

} // namespace

std::vector<Parameter> declareParameters()
{
    return concatenated<Parameter>(
        {workloadParameters(), arrayParameters(), memoryAndTimingParameters(), technologyParameters()});
}

} // namespace accelscope::systolic
