#include "simulators/spatial/setup/given_mappings.h"

#include "core/base/text.h"
#include "core/io/files.h"
#include "simulators/spatial/model/cost_model.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/timeloop/document.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {
namespace {

Mapping readInline(const std::string& parameter, const std::string& text)
{
    try {
        return readMapping({.name = parameter, .content = text});
    } catch (const InputError& error) {
        throw InputError(error.what(), parameter);
    }
}

/// Whether the file, or a folder on its path, has the layer's name.
bool isNamedAfter(std::string_view path, const std::string& layer)
{
    const std::string name = lowerCase(safeFileName(layer));
    const std::string lowerPath = lowerCase(path);
    return std::ranges::any_of(split(lowerPath, '/'), [&](std::string_view part) {
        return part.starts_with(name) &&
               isOneOf(part.substr(name.size()), {"", ".yaml", ".yml", ".json", ".txt", ".map.yaml", ".map.txt"});
    });
}

} // namespace

GivenMappings::GivenMappings(const RunSpec& spec, RunContext& context, const Network& network,
                             const Architecture& architecture)
    : m_architecture(architecture)
{
    const Record overrides = spec.family("schedule.");
    for (std::size_t index = 0; index < overrides.size(); ++index) {
        const std::string& name = overrides.nameAt(index);
        if (std::ranges::find(network.layers, name, &NetworkLayer::name) == network.layers.end()) {
            std::vector<std::string> names;
            for (const NetworkLayer& layer : network.layers) {
                names.push_back(layer.name);
            }
            throw InputError::inParameter("schedule." + name, unknownWord("layer", name, names));
        }
        m_ofLayers[name] = readInline("schedule." + name, overrides.valueAt(index).toString());
    }
    if (spec.has("schedule")) {
        m_ofAll = std::make_shared<Mapping>(readInline("schedule", spec.text("schedule")));
        return;
    }
    if (!spec.is("scheduler", "given") || m_ofLayers.size() == network.layers.size()) {
        return;
    }
    const InputFile* file = spec.file("mapping");
    for (const char* parameter : {"workload", "arch"}) {
        const InputFile* other = spec.file(parameter);
        file = file == nullptr && other != nullptr && holdsMapping(*other) ? other : file;
    }
    if (file == nullptr) {
        throw InputError::inParameter("scheduler",
                                      "'given' needs a schedule. Set mapping to a file or a folder, or set schedule");
    }
    const std::string key = file->digest + file->name;
    if (!file->isFolder) {
        m_ofAll = context.shared<Mapping>("spatial mapping\n" + key, [&] { return readMapping(*file); });
        return;
    }
    m_folder = context.shared<std::vector<Member>>("spatial mappings\n" + key, [&] {
        std::vector<Member> members;
        for (const InputFile& member : file->members) {
            if (holdsMapping(member)) {
                members.push_back({member.name, readMapping(member)});
            }
        }
        return members;
    });
}

const Mapping* GivenMappings::find(const NetworkLayer& layer, std::vector<std::string>& warnings) const
{
    if (const auto own = m_ofLayers.find(layer.name); own != m_ofLayers.end()) {
        return &own->second;
    }
    return m_folder ? &findInFolder(layer, warnings) : m_ofAll.get();
}

const Mapping& GivenMappings::findInFolder(const NetworkLayer& layer, std::vector<std::string>& warnings) const
{
    for (const Member& member : *m_folder) {
        if (isNamedAfter(member.path, layer.name)) {
            return member.mapping;
        }
    }
    std::vector<const Member*> matches;
    for (const Member& member : *m_folder) {
        if (member.mapping.problem && member.mapping.problem->problem == layer.shape.problem) {
            return member.mapping;
        }
        if (!member.mapping.problem && suits(member.mapping, layer.shape)) {
            matches.push_back(&member);
        }
    }
    if (matches.empty()) {
        throw InputError::inParameter(
            "mapping",
            fmt::format("none of the folder's {} mappings is for layer {} ({}). Add {}.yaml, or a file of any name "
                        "whose factors multiply to those sizes",
                        m_folder->size(), inQuotes(layer.name),
                        loopList(layer.shape.problem.sizes, allDimensions, layer.shape.names),
                        safeFileName(layer.name)));
    }
    if (matches.size() > 1) {
        warnings.push_back(fmt::format(
            "layer {} takes {}, the first of {} mappings of its sizes. Name a file after the layer to choose",
            inQuotes(layer.name), matches.front()->path, matches.size()));
    }
    return matches.front()->mapping;
}

bool GivenMappings::suits(const Mapping& mapping, const NamedProblem& shape) const
{
    const Constraints none{.levels = std::vector<LevelConstraints>(m_architecture.levels.size())};
    CostModel model(m_architecture, shape.problem);
    return model.evaluate(bindMapping(mapping, m_architecture, shape, none)).violation.cause !=
           Violation::Cause::Factors;
}

} // namespace accelscope::spatial
