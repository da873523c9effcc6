#include "simulators/spatial/fusion/settings.h"

#include "core/base/collections.h"
#include "core/io/yaml.h"
#include "core/model/parameter_builder.h"
#include "simulators/shared/machine/hardware_parameters.h"
#include "simulators/shared/machine/vector_unit.h"

#include <fmt/core.h>

namespace accelscope::spatial::fusion {
namespace {

std::int64_t wishedSize(const YamlNode& item, std::string_view key)
{
    const YamlNode* node = item.find(key);
    if (node != nullptr && node->integer() < 1) {
        throw node->error(fmt::format("{} is {}, but must be at least 1", key, node->integer()));
    }
    return node != nullptr ? node->integer() : 0;
}

std::optional<bool> wishedChoice(const YamlNode& item, std::string_view key, const std::string& yes,
                                 const std::string& no)
{
    const YamlNode* node = item.find(key);
    if (node != nullptr && node->text() != yes && node->text() != no) {
        throw node->error(unknownWord(key, node->text(), {yes, no}));
    }
    return node != nullptr ? std::optional(node->text() == yes) : std::nullopt;
}

GroupRequest requestOf(const YamlNode& item)
{
    if (!item.isMap()) {
        return {.layers = item.text(), .item = yamlScalar(item.text())};
    }
    item.allowOnly({"layers", "samples", "rows", "columns", "slice", "halos", "inputs", "weights"});
    return {item.at("layers").text(),
            {wishedSize(item, "samples"),
             {wishedSize(item, "rows"), wishedSize(item, "columns")},
             wishedSize(item, "slice"),
             wishedChoice(item, "halos", "retain", "recompute"),
             wishedChoice(item, "inputs", "retain", "reread"),
             wishedChoice(item, "weights", "keep", "reread")},
            item.flow()};
}

std::vector<GroupRequest> requestsOf(const RunSpec& spec)
{
    try {
        const YamlNode root = parseYaml("fusion_groups", spec.text("fusion_groups"));
        return root.isSequence() || root.isNull() ? mapped<GroupRequest>(root.items(), requestOf)
                                                  : std::vector{requestOf(root)};
    } catch (const InputError& error) {
        throw InputError(error.what(), "fusion_groups");
    }
}

Units vectorUnitOf(const RunSpec& spec)
{
    const Process process(spec.number("node_nm"), costFactorsOf(spec));
    const LogicCost lane = vectorLaneCost(process);
    return {.name = "Vector unit",
            .instances = spec.integer("vector_lanes"),
            .energyPj = lane.energyPj,
            .isEnergyEstimated = true,
            .areaUm2 = lane.areaUm2,
            .wiringUm2 = Process::wiringUm2(lane.areaUm2),
            .leakPj = process.leakageMw(lane.areaUm2) * 1e3 / spec.number("clock_mhz"),
            .clockPj = process.clockPjPerCycle(lane.areaUm2),
            .parameters = "vector_lanes"};
}

} // namespace

std::vector<Parameter> declareParameters()
{
    return declare::group(
        "Fusion",
        {declare::choice(
             "fusion", "Fusion", "Whether layers pass their results on without DRAM.",
             {{"none", "Separate layers", "Each layer runs from DRAM to DRAM, except in `fusion_groups`."},
              {"auto", "Fused layers", "A search chooses groups, their tiles, and the outputs that stay on chip."}}),
         declare::integer(
             "fusion_layers", "Longest group",
             "The most layers that the search joins. With 1, outputs may stay on chip, but no tile crosses "
             "layers.")
             .range(1, 32)
             .byDefault(10)
             .when({"fusion", {"auto"}}),
         declare::number(
             "fusion_slack", "Slack for less traffic",
             "Groups that move less are preferred if they take at most this share more cycles, and more energy, "
             "than the best for the objective. With 0, only the objective counts.")
             .range(0, 1)
             .byDefault(0.01)
             .when({"fusion", {"auto"}}),
         declare::tree(
             "fusion_groups", "Marked groups",
             "Layers that must run as groups, as in [conv1..conv2, {layers: conv3..conv5, rows: 4}]. Dragging "
             "over the network's figure sets it."),
         declare::text("fusion_level", "Level of groups",
                       "The buffer that holds them. By default the outermost that keeps both inputs and outputs."),
         declare::flag("causal_mask", "Causal mask",
                       "Whether a query sees only the keys up to its own. Fused attention then leaves out the tiles "
                       "that are wholly masked. GPT-2 and Llama set it."),
         declare::integer(
             "vector_lanes", "Vector lanes",
             "Operations a cycle in a vector unit for the layers without MACs. Without it they are left out.")
             .range(1, maxInstances)
             .about(Topic::Hardware)});
}

Settings settingsOf(const RunSpec& spec)
{
    return {.longestGroup = spec.is("fusion", "auto") ? static_cast<int>(spec.integer("fusion_layers")) : 0,
            .slack = spec.has("fusion_slack") ? spec.number("fusion_slack") : 0,
            .requests = spec.has("fusion_groups") ? requestsOf(spec) : std::vector<GroupRequest>(),
            .level = spec.has("fusion_level") ? spec.text("fusion_level") : "",
            .isCausal = spec.boolean("causal_mask"),
            .vectorUnit = spec.has("vector_lanes") ? std::optional(vectorUnitOf(spec)) : std::nullopt};
}

} // namespace accelscope::spatial::fusion
