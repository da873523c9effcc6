#include "simulators/spatial/setup/given_mappings.h"

#include "core/base/text.h"
#include "core/io/files.h"
#include "simulators/spatial/model/cost_model.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/timeloop/parsing/document.h"
#include "simulators/spatial/timeloop/parsing/project.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

/// Returns whether the file, or a folder on its path, has the layer's name.
bool isNamedAfter(std::string_view path, const std::string& layer)
{
    const std::string name = lowerCase(safeFileName(layer));
    const std::string lowerPath = lowerCase(path);
    return std::ranges::any_of(split(lowerPath, '/'), [&](std::string_view part) {
        return part.starts_with(name) &&
               isOneOf(part.substr(name.size()), {"", ".yaml", ".yml", ".json", ".txt", ".map.yaml", ".map.txt"});
    });
}

bool hasFactorsOf(const Mapping& mapping, const NamedProblem& shape, const Architecture& architecture)
{
    const Constraints none{.levels = std::vector<LevelConstraints>(architecture.levels.size())};
    CostModel model(architecture, shape.problem);
    std::string misfit;
    const Schedule schedule = bindMapping(mapping, architecture, shape, none, misfit);
    return misfit.empty() && model.evaluate(schedule).violation.cause != Violation::Cause::Factors;
}

const Mapping& findInFolder(const MappingFolder& folder, const NetworkLayer& layer, const Architecture& architecture,
                            std::vector<std::string>& warnings)
{
    for (const auto& [path, mapping] : folder) {
        if (isNamedAfter(path, layer.name)) {
            return mapping;
        }
    }
    std::vector<std::string> matches;
    for (const auto& [path, mapping] : folder) {
        if (mapping.problem && mapping.problem->problem == layer.shape.problem) {
            return mapping;
        }
        if (!mapping.problem && hasFactorsOf(mapping, layer.shape, architecture)) {
            matches.push_back(path);
        }
    }
    if (matches.empty()) {
        throw InputError::inParameter(
            "mapping",
            fmt::format("none of the folder's {} mappings is for layer {} ({}). Add {}.yaml, or a file of any name "
                        "whose factors multiply to those sizes",
                        folder.size(), inQuotes(layer.name),
                        loopList(layer.shape.problem.sizes, allDimensions, layer.shape.names),
                        safeFileName(layer.name)));
    }
    if (matches.size() > 1) {
        warnings.push_back(fmt::format(
            "layer {} takes {}, the first of {} mappings of its sizes. Name a file after the layer to choose",
            inQuotes(layer.name), matches.front(), matches.size()));
    }
    return folder.at(matches.front());
}

} // namespace

MappingFolder readMappingFolder(const InputFile& folder)
{
    MappingFolder mappings;
    for (const InputFile& member : ownFiles(folder)) {
        if (holdsMapping(member, folder)) {
            mappings[member.name] = readMapping(member, folder);
        }
    }
    return mappings;
}

const Mapping* GivenMappings::find(const NetworkLayer& layer, const Architecture& architecture,
                                   std::vector<std::string>& warnings) const
{
    if (const auto own = ofLayers.find(layer.name); own != ofLayers.end()) {
        return &own->second;
    }
    return folder ? &findInFolder(*folder, layer, architecture, warnings) : ofAll.get();
}

} // namespace accelscope::spatial
