#include "simulators/batching/hardware/accelerator_parameters.h"

#include "core/model/declarations.h"

#include <map>

namespace accelscope::batching {
namespace {

using namespace declare;

std::vector<Parameter> chipParameters()
{
    const Condition isDot{"datapath", {"dot-product"}};
    const auto side = [](const char* name, const char* label, const char* help, int cells) {
        return integer(name, label, help).range(1, 65'536).byDefault(cells);
    };
    return {
        choice("datapath", "Datapath", "How a step's matrix product is computed.",
               {{"dot-product", "Dot-product units", "A unit for each gate, with an engine for each lane."},
                {"output-stationary", "Output-stationary array", "A systolic array with a row for each lane."},
                {"weight-stationary", "Weight-stationary array",
                 "A systolic array that the lanes pass through in turn."}}),
        nodeParameter(),
        numberFormatParameter(),
        number("clock_mhz", "Clock", "Of the datapath.").unit("MHz").range(1, 1e5).byDefault(500.0),
        integer("gate_units", "Gate units", "They share the weight buffer equally.")
            .range(1, 4)
            .byDefault(4)
            .when(isDot),
        side("dot_width", "Dot-product width", "MACs of one engine in a cycle.", 64).when(isDot),
        integer("adder_cycles", "Adder latency", "Of each level of an engine's reduction tree.")
            .unit("cycles")
            .range(0, 100)
            .byDefault(1)
            .estimated("A register after each level")
            .when(isDot),
        integer("mu_cycles", "Multifunctional latency",
                "From a row's sum to the cell's output: the bias, the activation and the cell update.")
            .unit("cycles")
            .range(0, 10'000)
            .byDefault(36)
            .estimated("An LSTM's longest chain, at 2 cycles a sum, 4 a product and 5 an exponential")
            .when(isDot),
        integer("mu_interval", "Multifunctional interval",
                "The unit takes a new sum this often, so shorter rows wait for it.")
            .unit("cycles")
            .range(1, 10'000)
            .byDefault(5)
            .estimated("The exponential, its slowest operation, is not pipelined")
            .when(isDot),
        flag("weight_locality", "Weight locality",
             "A layer's input products run first, for the whole sequence, and then its recurrent ones. That needs half "
             "the weight buffer, and room for the partial results.")
            .when(isDot),
        side("array_rows", "Array rows", "Inputs to a tile of weights.", 256).when({"datapath", {"weight-stationary"}}),
        side("array_columns", "Array columns", "Outputs computed side by side.", 128)
            .when({"datapath", {"dot-product"}, true}),
        number("weight_buffer_mib", "Weight buffer",
               "The part of a layer that does not fit is streamed from DRAM at every step.")
            .unit("MiB")
            .range(0, 1e6)
            .byDefault(8.0),
        number("activation_buffer_mib", "Activation buffer",
               "E-PUR's intermediate memory. It holds a step's operands for all lanes, and sequences between layers.")
            .unit("MiB")
            .range(1e-3, 1e6)
            .byDefault(1.0),
        number("input_buffer_kib", "Input buffer",
               "Of one lane in one gate unit. The rest of a step's operands is read from the activation buffer at "
               "every use.")
            .unit("KiB")
            .range(0.125, 1e6)
            .byDefault(8.0)
            .estimated("A step's operands for layers of up to 4,096 units, at 8 bits")
            .when(isDot),
        number("accumulator_mib", "Accumulators", "For partial sums. Their size sets their energy and area.")
            .unit("MiB")
            .range(1e-3, 1e6)
            .byDefault(4.0)
            .estimated("As TPU v1")
            .when({"datapath", {"weight-stationary"}}),
        choice(
            "activations", "Activations",
            "Where layers' inputs, partial results and outputs, and saved state, are kept.",
            {{"dram", "In DRAM"},
             {"spill", "On chip, with spills", "What does not fit the activation buffer goes to DRAM, as does state."},
             {"on-chip", "On chip", "However much there is."}}),
        flag("overlap_loads", "Overlap weight loads",
             "A layer takes the longer of its load and its steps, not their sum."),
        flag("keep_weights", "Keep weights", "Never load weights again if the whole network fits the buffer.")};
}

std::vector<Parameter> energyParameters()
{
    const auto cost = [](const char* name, const char* label, const std::string& help, const char* unit) {
        return number(name, label, help + " If given, it replaces the technology's figure.").unit(unit).range(0, 1e6);
    };
    return {
        cost("mac_pj", "MAC",
             "One multiplication and addition, with its share of the registers, wires and activation functions.", "pJ"),
        cost("dram_pj_per_byte", "DRAM access", "To read or write a byte.", "pJ/B"),
        cost("sram_read_pj_per_byte", "Buffer read", "Of the weight buffer, with the wires to the datapath.", "pJ/B"),
        cost("sram_write_pj_per_byte", "Buffer write", "Of the weight buffer, with the wires to it.", "pJ/B"),
        cost("operand_pj_per_byte", "Lane operand",
             "All that a lane's buffers and wires take, for a byte that reaches the datapath.", "pJ/B"),
        cost("static_w", "Static power", "The clock, leakage and standby power, drawn for the whole run.", "W"),
        number("standby_w", "Standby power",
               "What a real board draws at all times, beside the clock and leakage that are modelled.")
            .unit("W")
            .range(0, 1e6)
            .byDefault(0.0),
        flag("gate_idle_lanes", "Gate idle lanes", "A lane without a request uses no dynamic energy.").byDefault(true),
        flag("gate_padding", "Gate padding", "Filler steps use no dynamic energy either.")};
}

} // namespace

std::vector<Parameter> acceleratorParameters()
{
    const Parameter bandwidth = number("dram_gb_per_s", "DRAM bandwidth", "For weights, activations and saved state.")
                                    .unit("GB/s")
                                    .range(0.01, 1e6)
                                    .byDefault(25.6)
                                    .when({"dram", {"ideal"}});
    std::vector<Parameter> memory = dramParameters();
    memory.insert(memory.begin() + 1, bandwidth);
    return about(Topic::Hardware,
                 concatenated({group("Hardware", chipParameters()), group("DRAM", memory),
                               group("Energy", energyParameters()), group("Energy", costFactorParameters())}));
}

Hardware hardwareOf(const RunSpec& spec)
{
    static const std::map<std::string, Datapath> datapaths{{"dot-product", Datapath::DotProduct},
                                                           {"output-stationary", Datapath::OutputStationary},
                                                           {"weight-stationary", Datapath::WeightStationary}};
    static const std::map<std::string, Placement> placements{
        {"dram", Placement::Dram}, {"spill", Placement::Spilling}, {"on-chip", Placement::OnChip}};
    const auto sizeOrOne = [&spec](std::string_view name) { return spec.has(name) ? spec.integer(name) : 1; };
    const auto ifGiven = [&spec](std::string_view name) {
        return spec.has(name) ? std::optional(spec.number(name)) : std::nullopt;
    };
    const auto bits = [&spec](std::string_view name) { return static_cast<int>(spec.integer(name)); };
    return {.lanes = static_cast<std::int32_t>(spec.integer("lanes")),
            .datapath = datapaths.at(spec.text("datapath")),
            .gateUnits = sizeOrOne("gate_units"),
            .dotWidth = sizeOrOne("dot_width"),
            .adderCycles = sizeOrOne("adder_cycles"),
            .muCycles = sizeOrOne("mu_cycles"),
            .muInterval = sizeOrOne("mu_interval"),
            .hasWeightLocality = spec.has("weight_locality") && spec.boolean("weight_locality"),
            .arrayRows = sizeOrOne("array_rows"),
            .arrayColumns = sizeOrOne("array_columns"),
            .clockMhz = spec.number("clock_mhz"),
            .weightBufferMib = spec.number("weight_buffer_mib"),
            .activationBufferMib = spec.number("activation_buffer_mib"),
            .inputBufferKib = ifGiven("input_buffer_kib").value_or(0),
            .accumulatorMib = ifGiven("accumulator_mib").value_or(0),
            .dramBytesPerNs = ifGiven("dram_gb_per_s").value_or(0),
            .memory = dramOf(spec),
            .activations = placements.at(spec.text("activations")),
            .overlapsLoads = spec.boolean("overlap_loads"),
            .keepsWeights = spec.boolean("keep_weights"),
            .weightBits = bits("weight_bits"),
            .activationBits = bits("activation_bits"),
            .stateBits = bits("state_bits"),
            .format = numberFormatOf(spec),
            .nodeNm = spec.number("node_nm"),
            .factors = costFactorsOf(spec),
            .given = {.macPj = ifGiven("mac_pj"),
                      .sramReadPjPerByte = ifGiven("sram_read_pj_per_byte"),
                      .sramWritePjPerByte = ifGiven("sram_write_pj_per_byte"),
                      .operandPjPerByte = ifGiven("operand_pj_per_byte"),
                      .staticW = ifGiven("static_w")},
            .standbyW = spec.number("standby_w"),
            .gatesIdleLanes = spec.boolean("gate_idle_lanes"),
            .gatesPadding = spec.boolean("gate_padding")};
}

} // namespace accelscope::batching
