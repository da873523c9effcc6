#include "simulators/batching/batching_config.h"

#include "core/base/error.h"
#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "simulators/batching/hardware/accelerator_parameters.h"
#include "simulators/batching/network/network_parameters.h"
#include "simulators/shared/requests/request_parameters.h"

#include <algorithm>

namespace accelscope::batching {
namespace {

using namespace declare;
using Parameters = std::vector<Parameter>;

Parameters subjectParameters()
{
    return {choice("accelerator", "Accelerator",
                   "A preset of sizes and a node, which can all be changed under Hardware and DRAM.",
                   loadPresets("presets/batching/accelerators.yaml"))
                .about(Topic::Hardware),
            file("network", "Network",
                 "Recurrent layers, perhaps with a decoder. A file is YAML with cell, depth and width, or any workload "
                 "file, of which the recurrent layers are taken.",
                 {".yaml", ".yml", ".onnx"})
                .orWords(loadPresets("presets/batching/networks.yaml"))
                .byDefault("deepspeech2")
                .reducedBy(reduceWorkloadFile)
                .about(Topic::Workload)};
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
                all.push_back(offeringBest(Builder{own}.when({"policy", {policy.name}})));
            }
        }
    }
    // A script comes before the parameters that it may share.
    std::ranges::stable_partition(all, [](const Parameter& one) { return one.fileParameters || one.isFamily(); });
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
                .when({"lengths", {Condition::anyFile}}),
            text("output_column", "Output column",
                 "The lengths of a decoder's outputs. By default they are drawn about those of the inputs.")
                .when({"lengths", {Condition::anyFile}})
                .group("Workload")};
}

Parameters workloadDetails()
{
    const Condition hasFile{"lengths", {Condition::anyFile}};
    const auto bits = [](const char* name, const char* label, const char* help) {
        return integer(name, label, help).unit("bits").range(1, 64).byDefault(8);
    };
    return {bits("weight_bits", "Weight precision",
                 "It sets the cost of a MAC, what a buffer holds, and the bytes that move."),
            bits("activation_bits", "Activation precision",
                 "It sets the cost of a MAC, what a buffer holds, and the bytes that move."),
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
    if (spec.has("output_column") && !spec.text("output_column").empty()) {
        format.lengths.push_back(traceColumnOf(spec, "output_column", {}));
    }
    format.lengthScale = spec.number("length_scale");
    format.skipsBadRows = spec.boolean("skip_bad_rows");
    return Trace(readTrace(*file, format));
}

} // namespace

Parameter offeringBest(Parameter parameter)
{
    if (isTunable(parameter)) {
        parameter.choices.push_back({bestWord, bestWord, "Found by a search, for this run's load."});
    }
    return parameter;
}

std::vector<Parameter> declareParameters(const std::vector<PolicyKind>& policies)
{
    const Parameters lanes{integer("lanes", "Lanes", "Requests that share one stream of weights.")
                               .range(1, maxLanes)
                               .byDefault(64)
                               .about(Topic::Hardware)};
    const Parameters target{
        number("latency_target_ms", "Latency target",
               "For the 99th percentile. max_steps=auto and the search for the highest load aim at it.")
            .unit("ms")
            .range(1e-3, 1e9)
            .byDefault(1000.0)};
    const Parameters outputs{
        flag("find_max_load", "Find the highest load",
             "Search for the highest load that meets the latency target. It takes up to a dozen more simulations."),
        integer("timeline_spans", "Timeline spans", "The lanes' timeline is cut at this many spans. 0 leaves it out.")
            .range(0, 5e6)
            .byDefault(20'000)};
    const Parameters load =
        about(Topic::Workload,
              concatenated({lengthParameters(), arrivalParameters(150), target, group("Simulation", sampleParameters()),
                            group("Workload", networkParameters()), group("Workload", workloadDetails())}));
    return concatenated({subjectParameters(), policyParameters(policies), lanes, load, group("Simulation", outputs),
                         acceleratorParameters()});
}

Config configOf(const RunSpec& spec, RunContext& context)
{
    const Network network = networkOf(spec, context);
    const auto trace = context.shared<Trace>(spec,
                                             {"lengths", "length_column", "output_column", "length_scale",
                                              "skip_bad_rows", "arrival_column", "arrival_unit"},
                                             [](const RunSpec& part, RunContext&) { return traceOf(part); });
    return {.costs = CostModel(hardwareOf(spec), network, trace->meanLength),
            .trace = trace,
            .arrivals = arrivalsOf(spec),
            .latencyTargetMs = spec.number("latency_target_ms"),
            .objective = spec.is("best_for", "energy") ? Objective::Energy : Objective::Latency,
            .aimsAtTarget = spec.is("max_steps", "auto"),
            .findsMaxLoad = spec.boolean("find_max_load"),
            .timelineSpans = spec.integer("timeline_spans")};
}

} // namespace accelscope::batching
