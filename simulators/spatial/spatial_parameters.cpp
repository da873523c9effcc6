#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "core/workload/workload_parameters.h"
#include "simulators/spatial/design/designer.h"
#include "simulators/spatial/fusion/settings.h"
#include "simulators/spatial/search/scheduler.h"
#include "simulators/spatial/setup/hardware.h"
#include "simulators/spatial/setup/layers.h"
#include "simulators/spatial/setup/presets.h"
#include "simulators/spatial/setup/sparsity_config.h"
#include "simulators/spatial/spatial_simulator.h"
#include "simulators/spatial/timeloop/parsing/project.h"
#include "simulators/spatial/timeloop/problem_list.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

Parameter architectureParameter()
{
    Parameter parameter =
        declare::file("arch", "Architecture",
                      "A preset, or a Timeloop architecture in the flat, v0.3 or v0.4 form, with any constraints "
                      "and variables: one file, a design's folder, or the name of one of the study's `designs`.",
                      {".yaml", ".yml"})
            .byDefault("simba")
            .orFolder()
            .orWords(architecturePresets())
            .implying(architectureSettings)
            .about(Topic::Hardware);
    parameter.designer = architectureDesigner();
    return parameter;
}

/// These are the shared workload parameters, but `workload` takes a Timeloop problem too.
std::vector<Parameter> networkParameters()
{
    std::vector<Parameter> parameters = workloadParameters();
    Parameter& workload = parameters.front();
    workload.help += " A Timeloop problem, or a folder of them with or without a layers.yaml, will do too.";
    workload.allowsFolder = true;
    workload.includedPaths = [](const InputFile& file) {
        return concatenated({timeloopIncludes(file), listedProblemFiles(file)});
    };
    for (Choice& network : workload.choices) {
        if (network.name == "gpt2" || network.name.starts_with("llama")) {
            network.settings.push_back({.parameter = "causal_mask", .value = true});
        }
    }
    workload.reduce = [other = workload.reduce](const InputFile& file) {
        return isTimeloopInput(file) ? file.content : other(file);
    };
    workload.fileSettings = [other = workload.fileSettings](const InputFile& file) {
        if (!isTimeloopInput(file)) {
            return other(file);
        }
        return std::vector<Setting>{{"batch", commonBatch(timeloopNetwork(file))}};
    };
    parameters.push_back(
        declare::text("layer", "One layer", "Runs the compute layer of this name alone.").group("Workload"));
    for (Parameter& parameter : parameters) {
        parameter.topic = Topic::Workload;
        if (parameter.name.ends_with("_bits")) {
            parameter.fallback = {};
            parameter.help += " Without it, a value takes one word of each level, as in Timeloop.";
        }
    }
    return parameters;
}

/// A parameter that an earlier scheduler declared is shared, and the choice sets this one's default.
void addOwnParameters(const Scheduler& scheduler, Choice& choice, std::vector<Parameter>& declared)
{
    for (const Parameter& own : declare::when({"scheduler", {scheduler.name}}, scheduler.parameters)) {
        const auto shared = std::ranges::find(declared, own.name, &Parameter::name);
        if (shared == declared.end()) {
            declared.push_back(own);
            continue;
        }
        std::ranges::find(shared->appliesWhen, "scheduler", &Condition::parameter)->values.push_back(scheduler.name);
        if (own.fallback != shared->fallback) {
            choice.settings.push_back({.parameter = own.name, .value = own.fallback});
        }
    }
}

std::vector<Parameter> searchParameters()
{
    std::vector<Choice> schedulers;
    std::vector<Parameter> ofSchedulers;
    Condition hasBudget{"scheduler"};
    std::string defaults;
    for (const Scheduler& scheduler : allSchedulers()) {
        schedulers.push_back({scheduler.name, scheduler.label, scheduler.help});
        addOwnParameters(scheduler, schedulers.back(), ofSchedulers);
        if (scheduler.usesChance) {
            hasBudget.values.push_back(scheduler.name);
            defaults +=
                fmt::format("{}{} for {}", defaults.empty() ? "" : ", ", scheduler.defaultSteps, scheduler.name);
        }
    }
    schedulers.push_back({"given", "Given", "The schedules of `mapping`, as they are."});
    const std::vector<Parameter> choice{
        declare::file("mapping", "Mapping",
                      "A Timeloop mapping, as YAML or as its printed loop nest, or a folder with one for each layer. "
                      "It makes the scheduler `given`.",
                      {".yaml", ".yml", ".txt"})
            .group("Search")
            .orFolder()
            .implying([](const InputFile&) { return std::vector<Setting>{{"scheduler", "given"}}; }),
        declare::choice("scheduler", "Scheduler", "How each layer gets its schedule.", schedulers),
        declare::choice("objective", "Objective", "What the scheduler minimises, layer by layer.",
                        {{"latency", "Latency", "Cycles; ties go to the lower energy."},
                         {"energy", "Energy", "Energy, however long it takes."},
                         {"edp", "EDP", "The product of energy and cycles."}})
            .when({"scheduler", {"given"}, true})};
    const std::vector<Parameter> limits{
        declare::file(
            "constraints", "Constraints",
            "Limits on schedules beyond the architecture's own: a dataflow, or a file of Timeloop constraints.",
            {".yaml", ".yml"})
            .byDefault("none")
            .orFolder()
            .orWords({{"none", "Unconstrained", "Any loops at any level."},
                      {"row-stationary", "Row-stationary",
                       "Eyeriss's dataflow: a filter row stays in each processing element, filter rows go down the "
                       "array, and output rows across it."}}),
        declare::flag("remainders", "Uneven tiles",
                      "Whether searches and dragged loops may use factors that do not divide, with a shorter last "
                      "tile, as in Timeloop's P=4,3. A given schedule may always have them."),
        declare::integer("steps", "Steps",
                         "The most cost evaluations for each layer. Without either limit: " + defaults + ".")
            .range(1, 1e15)
            .when(hasBudget),
        declare::number(
            "seconds", "Time",
            "The most processor time for each layer. The run records the steps that it reached, and replays by them.")
            .range(1e-4, 1e6)
            .unit("s")
            .when(hasBudget),
        declare::integer("seed", "Seed", "Of the search's random numbers.").byDefault(1).when(hasBudget).replicate(),
        declare::tree(
            "schedule", "Schedule",
            "A schedule for every layer, in place of the scheduler's: a Timeloop mapping, or the short form of "
            "the table `layers`, as in {DRAM: {temporal: P8 K2}, GlobalBuffer: {x: C4}}."),
        declare::tree("schedule.", "Schedule of a layer",
                      "As `schedule`, for the layer of that name alone. Edits of the loop nest set it.")};
    return concatenated({choice, declare::group("Search", concatenated({limits, ofSchedulers}))});
}

std::vector<Parameter> sizeParameters()
{
    const Condition isPreset{"arch", {Condition::anyFile}, true};
    const auto count = [](const std::string& preset, auto... texts) {
        return declare::integer(texts...).range(1, maxInstances).when({"arch", {preset, "ceiba-" + preset}});
    };
    const auto words = [&](auto... texts) {
        return declare::integer(texts...).range(1, 1e10).unit("words").when(isPreset);
    };
    const auto bandwidth = [&](auto... texts) {
        return declare::number(texts...).range(0.01, 1e9).unit("words/cycle").when(isPreset);
    };
    return declare::group(
        "Hardware",
        {count("simba", "pes", "Processing elements", "Each has an input buffer and its own lanes."),
         count("simba", "lanes", "Lanes",
               "In a processing element. Each has a weight buffer and an accumulation buffer."),
         count("simba", "lane_macs", "MACs in a lane", "Each has a register for one weight."),
         count("eyeriss", "pe_columns", "Columns", "Of processing elements, along X."),
         count("eyeriss", "pe_rows", "Rows", "Of processing elements, along Y."),
         words("output_buffer_words", "Output buffer",
               "Partial sums in one lane or processing element. A word has 24 bits in Simba, and 16 in Eyeriss."),
         words("weight_buffer_words", "Weight buffer",
               "Weights in one lane or processing element. A word has 8 bits in Simba, and 16 in Eyeriss."),
         words("input_buffer_words", "Input buffer",
               "Inputs in one processing element. A word has 8 bits in Simba, and 16 in Eyeriss."),
         words("global_buffer_words", "Global buffer",
               "Inputs and outputs, shared by all processing elements. A word has 8 bits in Simba, and 16 in Eyeriss."),
         bandwidth("global_bandwidth", "Global buffer bandwidth", "For reads, and as much again for writes."),
         bandwidth("dram_bandwidth", "DRAM bandwidth",
                   "In `eyeriss`, reads and writes share it; the other presets have half for each. `scale` multiplies "
                   "it, except in Ceiba's presets. A bare number that you give counts words a cycle at any clock.")
             .when({"dram", {"ideal"}})
             .inverseTo("clock_mhz"),
         declare::number("level.", "Levels",
                         "Changes any level of a preset or a file, after `scale`: NAME.words (or a size, as 1MiB), "
                         "NAME.word_bits and "
                         "NAME.bandwidth (words a cycle, or a rate, as 25.6GB/s) for one instance, NAME.instances "
                         "for the chip, and NAME.columns and NAME.rows under the level above. "
                         "The table `blocks` has the names, as in level.GlobalBuffer.words.")});
}

std::vector<Parameter> costParameters()
{
    const Condition isPreset{"arch", {Condition::anyFile}, true};
    const auto energy = [](const Condition& condition, const char* name, const char* label, const std::string& what) {
        return declare::number(name, label,
                               what + " It replaces the model's figure, with that part's leakage, clock and wires.")
            .range(0, 1e9)
            .unit("pJ")
            .when(condition);
    };
    const char* access = "Of an access, for a word.";
    return declare::group(
        "Energy and area",
        {declare::file("ert", "Energy table",
                       "Accelergy's ERT. Its entries replace the energies of the parts that they name.",
                       {".yaml", ".yml"}),
         declare::file("art", "Area table",
                       "Accelergy's ART. Its entries replace the areas of the parts that they name.",
                       {".yaml", ".yml"}),
         energy(isPreset, "mac_pj", "MAC energy", "Of one multiply-accumulate."),
         energy({"arch", {"simba", "ceiba-simba"}}, "register_pj", "Register energy",
                "Of one access to a weight register."),
         energy(isPreset, "output_buffer_pj", "Output buffer energy", access),
         energy(isPreset, "weight_buffer_pj", "Weight buffer energy", access),
         energy(isPreset, "input_buffer_pj", "Input buffer energy", access),
         energy(isPreset, "global_buffer_pj", "Global buffer energy", access),
         energy(isPreset, "dram_pj", "DRAM energy", access)});
}

std::vector<Parameter> hardwareParameters()
{
    const std::vector<Parameter> chip{
        declare::flag("links", "Neighbour links",
                      "Whether adjacent instances hand data on, as Timeloop assumes. Searches take it as off."),
        declare::number("clock_mhz", "Clock",
                        "It turns cycles into time. A preset's DRAM keeps its bytes a second at any clock.")
            .byDefault(1000.0)
            .range(1e-3, 1e6)
            .unit("MHz")
            .estimated("Timeloop's usual cycle of 1 ns"),
        numberFormatParameter()};
    const std::vector<Parameter> layout{
        declare::choice("dram_layout", "Layout",
                        "How tensors lie in DRAM. With a schedule's tiles, it sets the runs and strides.",
                        {{"nhwc", "NHWC", "Channels are innermost."}, {"nchw", "NCHW", "The width is innermost."}}),
        declare::flag("packed_weights", "Packed weights",
                      "Whether weights lie in the order in which they are fetched, as compilers put them. Otherwise "
                      "they follow `dram_layout`.")
            .byDefault(true)};
    return declare::about(
        Topic::Hardware,
        concatenated<Parameter>(
            {{declare::integer("scale", "Scale",
                               "Multiplies the processing elements, and the capacity and bandwidth of the levels that "
                               "they share. In Ceiba's presets, only the processing elements.")
                  .byDefault(1)
                  .range(1, 16384),
              nodeParameter()},
             declare::group("Hardware", chip),
             dramParameters(),
             declare::when({"dram", {"ideal"}, true}, declare::group("DRAM", layout)),
             sizeParameters(),
             costParameters(),
             declare::group("Energy and area", costFactorParameters())}));
}

} // namespace

std::vector<Parameter> declareParameters()
{
    std::vector<Parameter> parameters = concatenated<Parameter>({{architectureParameter()},
                                                                 networkParameters(),
                                                                 searchParameters(),
                                                                 fusion::declareParameters(),
                                                                 sparsityParameters(),
                                                                 hardwareParameters()});
    for (Parameter& parameter : parameters) {
        if (parameter.kind == ParameterKind::File && !parameter.includedPaths) {
            parameter.includedPaths = timeloopIncludes;
        }
    }
    return parameters;
}

} // namespace accelscope::spatial
