#include "core/model/declarations.h"
#include "core/workload/import/workload_file.h"
#include "simulators/batching/batching_descriptor.h"

#include <algorithm>

namespace accelscope::batching {
namespace {

using Parameters = std::vector<Parameter>;

/// What a quantity is: enough to declare most parameters on two lines.
struct Quantity {
    const char* name;
    const char* label;
    const char* unit;
    Value fallback; ///< its type makes the parameter whole or real
    double minimum;
    double maximum;
    const char* help;
    std::vector<Condition> appliesWhen;
};

Parameter declared(const Quantity& quantity, const char* group = "")
{
    return {.name = quantity.name,
            .label = quantity.label,
            .help = quantity.help,
            .kind = quantity.fallback.isNumber() && !quantity.fallback.isInteger() ? ParameterKind::Number
                                                                                   : ParameterKind::Integer,
            .fallback = quantity.fallback,
            .minimum = quantity.minimum,
            .maximum = quantity.maximum,
            .unit = quantity.unit,
            .appliesWhen = quantity.appliesWhen,
            .group = group};
}

Parameter flag(const char* name, const char* label, bool fallback, const char* help, const char* group)
{
    return {.name = name,
            .label = label,
            .help = help,
            .kind = ParameterKind::Boolean,
            .fallback = fallback,
            .group = group};
}

/// The first choice is the default.
Parameter choice(const char* name, const char* label, const char* help, std::vector<Choice> choices,
                 const char* group = "")
{
    const std::string fallback = choices.front().name;
    return {.name = name,
            .label = label,
            .help = help,
            .kind = ParameterKind::Choice,
            .fallback = fallback,
            .choices = std::move(choices),
            .group = group};
}

Parameter when(Parameter parameter, Condition condition)
{
    parameter.appliesWhen.push_back(std::move(condition));
    return parameter;
}

Parameters subjectParameters()
{
    Parameter network =
        choice("network", "Network",
               "A stack of recurrent layers. A file is YAML with cell, depth and width, or any workload "
               "file, of which the recurrent layers are taken.",
               loadPresets("presets/batching/networks.yaml"));
    network.kind = ParameterKind::File;
    network.extensions = {".yaml", ".yml", ".onnx"};
    network.reduce = reduceWorkloadFile;
    return {choice("accelerator", "Accelerator",
                   "A preset, whose constants can all be changed under Hardware and Energy.",
                   loadPresets("presets/batching/accelerators.yaml")),
            network};
}

Parameters policyParameters(const std::vector<PolicyKind>& policies)
{
    Parameters all{{.name = "policy",
                    .label = "Policy",
                    .help = "How requests are grouped into batches.",
                    .kind = ParameterKind::Choice,
                    .fallback = "ebatch"}};
    for (const PolicyKind& policy : policies) {
        all.front().choices.push_back({policy.name, policy.label, policy.help});
        for (const Parameter& own : policy.parameters) {
            const auto shared = std::ranges::find(all.begin() + 1, all.end(), own.name, &Parameter::name);
            if (shared != all.end()) {
                shared->appliesWhen.back().values.push_back(policy.name);
            } else {
                all.push_back(when(own, {"policy", {policy.name}}));
            }
        }
    }
    return all;
}

Parameters loadParameters()
{
    const auto withRequests = [](int count) { return std::vector<Setting>{{.parameter = "requests", .value = count}}; };
    Parameter lengths = choice(
        "lengths", "Request lengths",
        "A built-in distribution, or a CSV or JSON Lines file with a row for each request.",
        {{"librispeech", "LibriSpeech", "Utterances of test-clean in steps of 20 ms: 372 on average, up to 1,748."},
         {"wmt", "WMT", "English sentences of newstest2019 in tokens: 25 on average, up to 90."}});
    lengths.kind = ParameterKind::File;
    lengths.extensions = {".csv", ".tsv", ".txt", ".jsonl", ".json"};
    Parameter seed = declared({"seed", "Seed", "", 1, 0, 1e18,
                               "Fixes the lengths and arrivals, for every policy. Several give confidence intervals."});
    seed.isReplicate = true;
    const Condition isTrace{"arrivals", {"trace"}};
    return {
        lengths,
        {.name = "length_column",
         .label = "Length column",
         .help = "By name, or by number from 1. By default the only one, or one named length, steps or tokens.",
         .kind = ParameterKind::Text,
         .appliesWhen = {{"lengths", {Condition::anyFile}}}},
        choice("arrivals", "Arrivals", "When requests arrive.",
               {{"poisson", "Poisson", "Independently, at the given load.", withRequests(20'000)},
                {"bursty", "Bursty", "At the given load, with gaps from a gamma distribution.", withRequests(20'000)},
                {"saturated", "Saturated", "All wait at the start, which measures capacity.", withRequests(60'000)},
                {"trace", "Trace", "The rows of the lengths file, at their own timestamps."}}),
        {.name = "arrival_column",
         .label = "Arrival column",
         .help = "Dates, or numbers in the arrival unit. By default the one named timestamp, arrival or time.",
         .kind = ParameterKind::Text,
         .appliesWhen = {isTrace}},
        when(choice("arrival_unit", "Arrival unit", "Of an arrival column that holds numbers.",
                    {{"s", "seconds"}, {"ms", "milliseconds"}, {"us", "microseconds"}, {"ns", "nanoseconds"}}),
             isTrace),
        declared({"trace_speedup",
                  "Trace speed-up",
                  "",
                  1.0,
                  1e-6,
                  1e9,
                  "Plays the trace this many times as fast.",
                  {isTrace}}),
        declared({"load_rps",
                  "Load",
                  "requests/s",
                  150.0,
                  1e-3,
                  1e9,
                  "The mean rate of arrivals.",
                  {{"arrivals", {"poisson", "bursty"}}}}),
        declared({"burstiness",
                  "Burstiness",
                  "",
                  3.0,
                  0.01,
                  100,
                  "The standard deviation of the gaps between arrivals over their mean. Poisson's is 1.",
                  {{"arrivals", {"bursty"}}}}),
        declared({"latency_target_ms", "Latency target", "ms", 1000.0, 1e-3, 1e9,
                  "For the 99th percentile. max_steps=auto and the search for the highest load aim at it."}),
        declared({"requests",
                  "Requests",
                  "",
                  {},
                  1,
                  maxRequests,
                  "How many are simulated. A trace is played whole unless this is given."}),
        seed};
}

Parameters workloadDetails()
{
    constexpr const char* group = "Workload";
    const Condition isBuiltIn{"network", {Condition::anyFile}, true};
    const Condition hasFile{"lengths", {Condition::anyFile}};
    std::vector<Choice> cellChoices;
    for (const Cell& cell : cells()) {
        cellChoices.push_back({std::string(cell.name), std::string(cell.label)});
    }
    return {
        when(choice("cell", "Cell", "An LSTM has four gates, a GRU three and a plain RNN one.", cellChoices, group),
             isBuiltIn),
        declared({"depth", "Layers", "", 4, 1, maxDepth, "Recurrent layers in the stack.", {isBuiltIn}}, group),
        declared({"width", "Width", "", 512, 1, maxWidth, "Units in each layer, and values in its input.", {isBuiltIn}},
                 group),
        declared({"bind.",
                  "Symbolic size",
                  "",
                  {},
                  1,
                  1e9,
                  "A size that a network file leaves open, as in bind.frames=100.",
                  {{"network", {Condition::anyFile}}}},
                 group),
        declared(
            {"weight_bits", "Weight precision", "bits", 8, 1, 64, "It changes bytes moved, not the cost of a MAC."},
            group),
        declared({"activation_bits", "Activation precision", "bits", 8, 1, 64,
                  "It changes bytes moved, not the cost of a MAC."},
                 group),
        declared({"state_bits", "State precision", "bits", 8, 0, 64,
                  "Of the state that a split request saves and restores. 0 makes splitting free."},
                 group),
        declared({"length_scale",
                  "Steps per unit of length",
                  "",
                  1.0,
                  1e-9,
                  1e9,
                  "Multiplies the file's lengths, rounding up: 50 turns seconds into steps of 20 ms.",
                  {hasFile}},
                 group),
        when(flag("skip_bad_rows", "Skip bad rows", false,
                  "Leave out rows without a usable length, with a warning, rather than stop.", group),
             hasFile)};
}

Parameters hardwareParameters()
{
    constexpr const char* group = "Hardware";
    const Condition isDot{"datapath", {"dot-product"}};
    const Condition isArray{"datapath", {"dot-product"}, true};
    return {
        choice(
            "datapath", "Datapath", "How a step's matrix product is computed.",
            {{"dot-product", "Dot-product units", "A unit for each gate, with an engine for each lane."},
             {"output-stationary", "Output-stationary array", "A systolic array with a row for each lane."},
             {"weight-stationary", "Weight-stationary array", "A systolic array that the lanes pass through in turn."}},
            group),
        declared({"clock_mhz", "Clock", "MHz", 500.0, 1, 1e5, "Of the datapath."}, group),
        declared({"gate_units", "Gate units", "", 4, 1, 4, "They share the weight buffer equally.", {isDot}}, group),
        declared({"dot_width", "Dot-product width", "", 64, 1, 65'536, "MACs of one engine in a cycle.", {isDot}},
                 group),
        declared({"array_rows",
                  "Array rows",
                  "",
                  256,
                  1,
                  65'536,
                  "Inputs to a tile of weights.",
                  {{"datapath", {"weight-stationary"}}}},
                 group),
        declared({"array_columns", "Array columns", "", 128, 1, 65'536, "Outputs computed side by side.", {isArray}},
                 group),
        declared({"weight_buffer_mib", "Weight buffer", "MiB", 8.0, 0, 1e6,
                  "The part of a layer that does not fit is streamed from DRAM at every step."},
                 group),
        declared({"dram_gb_per_s", "DRAM bandwidth", "GB/s", 25.6, 0.01, 1e6, "For weights and saved state."}, group),
        choice("activations", "Activations", "Where layers' inputs and outputs, and saved state, are kept.",
               {{"dram", "In DRAM"}, {"on-chip", "On chip"}}, group),
        flag("overlap_loads", "Overlap weight loads", false,
             "A layer takes the longer of its load and its steps, not their sum.", group),
        flag("keep_weights", "Keep weights", false, "Never load weights again if the whole network fits the buffer.",
             group)};
}

Parameters energyParameters()
{
    constexpr const char* group = "Energy";
    return {declared({"mac_pj", "MAC", "pJ", 0.2, 0, 1e6, "One multiplication and addition."}, group),
            declared({"dram_pj_per_byte", "DRAM access", "pJ/B", 64.0, 0, 1e6, "To read or write a byte."}, group),
            declared({"sram_read_pj_per_byte", "Buffer read", "pJ/B", 2.06, 0, 1e6, "Of the weight buffer."}, group),
            declared({"sram_write_pj_per_byte", "Buffer write", "pJ/B", 1.8, 0, 1e6, "Of the weight buffer."}, group),
            declared({"operand_pj_per_byte", "Lane operand", "pJ/B", 0.1, 0, 1e6,
                      "To bring a lane's input to the datapath."},
                     group),
            declared({"static_w", "Static power", "W", 1.5, 0, 1e6, "Drawn for the whole run, busy or not."}, group),
            flag("gate_idle_lanes", "Gate idle lanes", true, "A lane without a request uses no dynamic energy.", group),
            flag("gate_padding", "Gate padding", false, "Filler steps use no dynamic energy either.", group)};
}

} // namespace

std::vector<Parameter> declareParameters(const std::vector<PolicyKind>& policies)
{
    const Parameters lanes{
        declared({"lanes", "Lanes", "", 64, 1, maxLanes, "Requests that share one stream of weights."})};
    const Parameters outputs{
        flag("find_max_load", "Find the highest load", false,
             "Search for the highest load that meets the latency target. It takes about eight more simulations.", ""),
        declared({"timeline_spans", "Timeline spans", "", 20'000, 0, 5e6,
                  "The lanes' timeline is cut at this many spans. 0 leaves it out."},
                 "Workload")};
    return concatenated({subjectParameters(), policyParameters(policies), lanes, loadParameters(), workloadDetails(),
                         outputs, hardwareParameters(), energyParameters()});
}

} // namespace accelscope::batching
