#include "simulators/batching/batching_config.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "simulators/shared/requests/request_parameters.h"

#include <algorithm>
#include <map>

namespace accelscope::batching {
namespace {

using namespace declare;
using Parameters = std::vector<Parameter>;

Parameters subjectParameters()
{
    return {choice("accelerator", "Accelerator",
                   "A preset, whose constants can all be changed under Hardware and Energy.",
                   loadPresets("presets/batching/accelerators.yaml")),
            file("network", "Network",
                 "A stack of recurrent layers. A file is YAML with cell, depth and width, or any workload "
                 "file, of which the recurrent layers are taken.",
                 {".yaml", ".yml", ".onnx"})
                .orWords(loadPresets("presets/batching/networks.yaml"))
                .byDefault("deepspeech2")
                .reducedBy(reduceWorkloadFile)};
}

Parameters policyParameters(const std::vector<PolicyKind>& policies)
{
    std::vector<Choice> choices;
    Parameters all;
    for (const PolicyKind& policy : policies) {
        choices.push_back({policy.name, policy.label, policy.help});
        for (const Parameter& own : policy.parameters) {
            if (const auto shared = std::ranges::find(all, own.name, &Parameter::name); shared != all.end()) {
                shared->appliesWhen.back().values.push_back(policy.name);
            } else {
                all.push_back(Builder{own}.when({"policy", {policy.name}}));
                if (isTunable(own)) {
                    all.back().choices.push_back({bestWord, bestWord, "Found by a search, for this run's load."});
                }
            }
        }
    }
    all.insert(all.begin(),
               choice("policy", "Policy", "How requests are grouped into batches.", choices).byDefault("ebatch"));
    all.push_back(choice("best_for", "Best for", "What the search aims at, for a policy's parameter given as best.",
                         {{"latency", "Latency", "The lowest 99th percentile, or if saturated the highest throughput."},
                          {"energy", "Energy",
                           "The least energy within the latency target, or else the lowest 99th percentile."}})
                      .group("Policy"));
    return all;
}

Parameters lengthParameters()
{
    return {file("lengths", "Request lengths",
                 "A built-in distribution, or a CSV or JSON Lines file with a row for each request.",
                 {".csv", ".tsv", ".txt", ".jsonl", ".json"})
                .orWords({{"librispeech", "LibriSpeech",
                           "Utterances of test-clean in steps of 20 ms: 372 on average, up to 1,748."},
                          {"wmt", "WMT", "English sentences of newstest2019 in tokens: 25 on average, up to 90."}})
                .byDefault("librispeech"),
            text("length_column", "Length column",
                 "By name, or by number from 1. By default the only one, or one named length, steps or tokens.")
                .when({"lengths", {Condition::anyFile}})};
}

Parameters workloadDetails()
{
    const Condition isBuiltIn{"network", {Condition::anyFile}, true};
    const Condition hasFile{"lengths", {Condition::anyFile}};
    const auto bits = [](const char* name, const char* label, const char* help) {
        return integer(name, label, help).unit("bits").range(1, 64).byDefault(8);
    };
    const auto cellChoices = mapped<Choice>(cells(), [](const Cell& cell) { return Choice{cell.name, cell.label}; });
    return {
        choice("cell", "Cell", "An LSTM has four gates, a GRU three and a plain RNN one.", cellChoices).when(isBuiltIn),
        integer("depth", "Layers", "Recurrent layers in the stack.").range(1, maxDepth).byDefault(4).when(isBuiltIn),
        integer("width", "Width", "Units in each layer, and values in its input.")
            .range(1, maxWidth)
            .byDefault(512)
            .when(isBuiltIn),
        integer("bind.", "Symbolic size", "A size that a network file leaves open, as in bind.frames=100.")
            .range(1, 1e9)
            .when({"network", {Condition::anyFile}}),
        bits("weight_bits", "Weight precision", "It changes bytes moved, not the cost of a MAC."),
        bits("activation_bits", "Activation precision", "It changes bytes moved, not the cost of a MAC."),
        bits("state_bits", "State precision",
             "Of the state that a split request saves and restores. 0 makes splitting free.")
            .range(0, 64),
        number("length_scale", "Steps per unit of length",
               "Multiplies the file's lengths, rounding up: 50 turns seconds into steps of 20 ms.")
            .range(1e-9, 1e9)
            .byDefault(1.0)
            .when(hasFile),
        flag("skip_bad_rows", "Skip bad rows",
             "Leave out rows without a usable length, with a warning, rather than stop.")
            .when(hasFile)};
}

Parameters hardwareParameters()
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
        number("clock_mhz", "Clock", "Of the datapath.").unit("MHz").range(1, 1e5).byDefault(500.0),
        integer("gate_units", "Gate units", "They share the weight buffer equally.")
            .range(1, 4)
            .byDefault(4)
            .when(isDot),
        side("dot_width", "Dot-product width", "MACs of one engine in a cycle.", 64).when(isDot),
        side("array_rows", "Array rows", "Inputs to a tile of weights.", 256).when({"datapath", {"weight-stationary"}}),
        side("array_columns", "Array columns", "Outputs computed side by side.", 128)
            .when({"datapath", {"dot-product"}, true}),
        number("weight_buffer_mib", "Weight buffer",
               "The part of a layer that does not fit is streamed from DRAM at every step.")
            .unit("MiB")
            .range(0, 1e6)
            .byDefault(8.0),
        number("dram_gb_per_s", "DRAM bandwidth", "For weights and saved state.")
            .unit("GB/s")
            .range(0.01, 1e6)
            .byDefault(25.6),
        choice("activations", "Activations", "Where layers' inputs and outputs, and saved state, are kept.",
               {{"dram", "In DRAM"}, {"on-chip", "On chip"}}),
        flag("overlap_loads", "Overlap weight loads",
             "A layer takes the longer of its load and its steps, not their sum."),
        flag("keep_weights", "Keep weights", "Never load weights again if the whole network fits the buffer.")};
}

Parameters energyParameters()
{
    const auto cost = [](const char* name, const char* label, const char* help, double value, const char* unit) {
        return number(name, label, help).unit(unit).range(0, 1e6).byDefault(value);
    };
    return {
        cost("mac_pj", "MAC", "One multiplication and addition.", 0.2, "pJ"),
        cost("dram_pj_per_byte", "DRAM access", "To read or write a byte.", 64, "pJ/B"),
        cost("sram_read_pj_per_byte", "Buffer read", "Of the weight buffer.", 2.06, "pJ/B"),
        cost("sram_write_pj_per_byte", "Buffer write", "Of the weight buffer.", 1.8, "pJ/B"),
        cost("operand_pj_per_byte", "Lane operand", "To bring a lane's input to the datapath.", 0.1, "pJ/B"),
        cost("static_w", "Static power", "Drawn for the whole run, busy or not.", 1.5, "W"),
        flag("gate_idle_lanes", "Gate idle lanes", "A lane without a request uses no dynamic energy.").byDefault(true),
        flag("gate_padding", "Gate padding", "Filler steps use no dynamic energy either.")};
}

Hardware hardwareOf(const RunSpec& spec)
{
    static const std::map<std::string, Datapath> datapaths{{"dot-product", Datapath::DotProduct},
                                                           {"output-stationary", Datapath::OutputStationary},
                                                           {"weight-stationary", Datapath::WeightStationary}};
    const auto sizeOrOne = [&spec](std::string_view name) { return spec.has(name) ? spec.integer(name) : 1; };
    return {.lanes = static_cast<std::int32_t>(spec.integer("lanes")),
            .datapath = datapaths.at(spec.text("datapath")),
            .gateUnits = sizeOrOne("gate_units"),
            .dotWidth = sizeOrOne("dot_width"),
            .arrayRows = sizeOrOne("array_rows"),
            .arrayColumns = sizeOrOne("array_columns"),
            .clockMhz = spec.number("clock_mhz"),
            .weightBufferMib = spec.number("weight_buffer_mib"),
            .dramBytesPerNs = spec.number("dram_gb_per_s"),
            .hasActivationsInDram = spec.is("activations", "dram"),
            .overlapsLoads = spec.boolean("overlap_loads"),
            .keepsWeights = spec.boolean("keep_weights"),
            .weightBits = spec.number("weight_bits"),
            .activationBits = spec.number("activation_bits"),
            .stateBits = spec.number("state_bits"),
            .macPj = spec.number("mac_pj"),
            .dramPjPerByte = spec.number("dram_pj_per_byte"),
            .sramReadPjPerByte = spec.number("sram_read_pj_per_byte"),
            .sramWritePjPerByte = spec.number("sram_write_pj_per_byte"),
            .operandPjPerByte = spec.number("operand_pj_per_byte"),
            .staticW = spec.number("static_w"),
            .gatesIdleLanes = spec.boolean("gate_idle_lanes"),
            .gatesPadding = spec.boolean("gate_padding")};
}

Network networkOf(const RunSpec& spec, RunContext& context)
{
    if (spec.file("network") == nullptr) {
        return uniformStack(*findCell(spec.text("cell")), spec.integer("depth"), spec.integer("width"));
    }
    return *context.shared<Network>(spec, {"network", "bind."}, [](const RunSpec& part, RunContext&) {
        ImportOptions options{.sequenceLength = 100}; // any will do, as each request brings its own
        const Record bindings = part.family("bind.");
        for (std::size_t index = 0; index < bindings.size(); ++index) {
            options.bindings[bindings.nameAt(index)] = bindings.valueAt(index).integer();
        }
        return readNetwork(*part.file("network"), options);
    });
}

Trace traceOf(const RunSpec& spec)
{
    TraceFormat format = traceFormatOf(spec);
    const InputFile* file = spec.file("lengths");
    if (file == nullptr && format.arrivals) {
        throw InputError::inParameter("arrivals", "'trace' plays a file's own timestamps, but lengths is '" +
                                                      spec.text("lengths") +
                                                      "'. Give lengths=FILE and its arrival_column");
    }
    if (file == nullptr) {
        return builtInTrace(spec.text("lengths"));
    }
    format.lengths = {traceColumnOf(spec, "length_column",
                                    {"length", "lengths", "steps", "tokens", "sequence_length", "seq_len", "len"})};
    format.lengthScale = spec.number("length_scale");
    format.skipsBadRows = spec.boolean("skip_bad_rows");
    return Trace(readTrace(*file, format));
}

} // namespace

std::vector<Parameter> declareParameters(const std::vector<PolicyKind>& policies)
{
    const Parameters lanes{
        integer("lanes", "Lanes", "Requests that share one stream of weights.").range(1, maxLanes).byDefault(64)};
    const Parameters target{
        number("latency_target_ms", "Latency target",
               "For the 99th percentile. max_steps=auto and the search for the highest load aim at it.")
            .unit("ms")
            .range(1e-3, 1e9)
            .byDefault(1000.0)};
    const Parameters outputs{
        flag("find_max_load", "Find the highest load",
             "Search for the highest load that meets the latency target. It takes about eight more simulations."),
        integer("timeline_spans", "Timeline spans", "The lanes' timeline is cut at this many spans. 0 leaves it out.")
            .range(0, 5e6)
            .byDefault(20'000)
            .group("Workload")};
    return concatenated({subjectParameters(), policyParameters(policies), lanes, lengthParameters(),
                         arrivalParameters(150), target, sampleParameters(), group("Workload", workloadDetails()),
                         outputs, group("Hardware", hardwareParameters()), group("Energy", energyParameters())});
}

Config configOf(const RunSpec& spec, RunContext& context)
{
    return {.costs = CostModel(hardwareOf(spec), networkOf(spec, context)),
            .trace = context.shared<Trace>(
                spec, {"lengths", "length_column", "length_scale", "skip_bad_rows", "arrival_column", "arrival_unit"},
                [](const RunSpec& part, RunContext&) { return traceOf(part); }),
            .arrivals = arrivalsOf(spec),
            .latencyTargetMs = spec.number("latency_target_ms"),
            .objective = spec.is("best_for", "energy") ? Objective::Energy : Objective::Latency,
            .aimsAtTarget = spec.is("max_steps", "auto"),
            .findsMaxLoad = spec.boolean("find_max_load"),
            .timelineSpans = spec.integer("timeline_spans")};
}

} // namespace accelscope::batching
