#include "core/model/declarations.h"
#include "simulators/spatial/search/scheduler.h"
#include "simulators/spatial/setup/hardware.h"
#include "simulators/spatial/setup/layers.h"
#include "simulators/spatial/spatial_descriptor.h"

#include <fmt/core.h>

namespace accelscope::spatial {
namespace {

Parameter schedulerParameter()
{
    Parameter parameter{.name = "scheduler",
                        .label = "Scheduler",
                        .help = "How each layer gets its schedule.",
                        .kind = ParameterKind::Choice,
                        .fallback = allSchedulers().front().name};
    for (const Scheduler& scheduler : allSchedulers()) {
        parameter.choices.push_back({scheduler.name, scheduler.label, scheduler.help});
    }
    parameter.choices.push_back({"given", "Given", "The schedules of `mapping`, as they are."});
    return parameter;
}

std::vector<Parameter> searchParameters()
{
    Condition hasBudget{"scheduler"};
    std::string defaults;
    for (const Scheduler& scheduler : allSchedulers()) {
        if (scheduler.usesChance) {
            hasBudget.values.push_back(scheduler.name);
            defaults += fmt::format("{} {} for {}", defaults.empty() ? " Without either limit:" : ",",
                                    scheduler.defaultSteps, scheduler.name);
        }
    }
    std::vector<Parameter> parameters{
        {.name = "mapping",
         .label = "Mapping",
         .help = "A Timeloop mapping, as YAML or as its printed loop nest, or a folder with one for each layer. It "
                 "makes the "
                 "scheduler `given`.",
         .kind = ParameterKind::File,
         .group = "Search",
         .extensions = {".yaml", ".yml", ".txt"},
         .allowsFolder = true,
         .fileSettings = [](const InputFile&) { return std::vector<Setting>{{"scheduler", "given"}}; }},
        schedulerParameter(),
        {.name = "objective",
         .label = "Objective",
         .help = "What the scheduler minimises, layer by layer.",
         .kind = ParameterKind::Choice,
         .fallback = "latency",
         .choices = {{"latency", "Latency", "Cycles; ties go to the lower energy."},
                     {"energy", "Energy", "Energy, however long it takes."},
                     {"edp", "EDP", "The product of energy and cycles."}},
         .appliesWhen = {{"scheduler", {"given"}, true}}},
        constraintsParameter(),
        {.name = "steps",
         .label = "Steps",
         .help = "The most cost evaluations for each layer." + defaults + (defaults.empty() ? "" : "."),
         .minimum = 1,
         .maximum = 1e15,
         .appliesWhen = {hasBudget},
         .group = "Search"},
        {.name = "seconds",
         .label = "Time",
         .help =
             "The most processor time for each layer. The run records the steps that it reached, and replays by them.",
         .kind = ParameterKind::Number,
         .minimum = 1e-4,
         .maximum = 1e6,
         .unit = "s",
         .appliesWhen = {hasBudget},
         .group = "Search"},
        {.name = "seed",
         .label = "Seed",
         .help = "Of the search's random numbers.",
         .fallback = 1,
         .appliesWhen = {hasBudget},
         .group = "Search",
         .isReplicate = true},
        {.name = "schedule",
         .label = "Schedule",
         .help = "A schedule for every layer, in place of the scheduler's: a Timeloop mapping, or the short form of "
                 "the table "
                 "`layers`, as in {DRAM: {temporal: P8 K2}, GlobalBuffer: {x: C4}}.",
         .kind = ParameterKind::Tree,
         .group = "Search"},
        {.name = "schedule.",
         .label = "Schedule of a layer",
         .help = "As `schedule`, for the layer of that name alone. Edits of the loop nest set it.",
         .kind = ParameterKind::Tree,
         .group = "Search"}};
    for (const Scheduler& scheduler : allSchedulers()) {
        for (Parameter parameter : scheduler.parameters) {
            parameter.appliesWhen.push_back({"scheduler", {scheduler.name}});
            parameter.group = "Search";
            parameters.push_back(std::move(parameter));
        }
    }
    return parameters;
}

} // namespace

std::vector<Parameter> declareParameters()
{
    return concatenated<Parameter>(
        {{architectureParameter()}, networkParameters(), searchParameters(), hardwareParameters()});
}

} // namespace accelscope::spatial
