#include "simulators/spatial/timeloop/problem_list.h"

#include "core/base/text.h"
#include "core/io/yaml_includes.h"
#include "simulators/spatial/timeloop/parsing/project.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

namespace accelscope::spatial {
namespace {

/// An entry may leave out the extension.
std::vector<std::string> pathsOfEntry(const YamlNode& entry)
{
    return {entry.text() + ".yaml", entry.text() + ".yml", entry.text()};
}

std::string withoutYamlExtension(const std::string& name)
{
    return name.ends_with(".yaml") || name.ends_with(".yml") ? name.substr(0, name.rfind('.')) : name;
}

/// The list's entries, or none if the input has no list.
std::vector<YamlNode> listedEntries(const InputFile& input)
{
    if (const InputFile* main = input.mainFile()) {
        const bool isList = !listedProblemFiles({.name = input.name, .content = main->content}).empty();
        return isList ? parseYaml(input.name, main->content).children : std::vector<YamlNode>();
    }
    const auto list = std::ranges::find_if(input.members, [](const InputFile& member) {
        return equalIgnoringCase(withoutYamlExtension(member.name), "layers") && member.name.size() > 6;
    });
    if (list == input.members.end() || (listedProblemFiles(*list).empty() && isTimeloopInput(*list))) {
        return {}; // a problem may have that name too
    }
    const YamlNode root = parseYaml(list->name, list->content);
    if (!root.isSequence() || root.children.empty() || !std::ranges::all_of(root.children, &YamlNode::isScalar)) {
        throw root.error("it must list the files of the network's layers in order, one to a line, as in '- conv1'");
    }
    return root.children;
}

const InputFile& fileOfEntry(const YamlNode& entry, const InputFile& input)
{
    for (const std::string& path : pathsOfEntry(entry)) {
        if (const InputFile* file = entry.text().empty() ? nullptr : input.member(includedName("", path))) {
            return *file;
        }
    }
    std::vector<std::string> names;
    for (const InputFile& member : input.members) {
        names.push_back(withoutYamlExtension(member.name));
    }
    throw entry.error(fmt::format("the layer {} has no file beside this list.{} Add its Timeloop problem, or take it "
                                  "off the list",
                                  inQuotes(entry.text()), didYouMean(entry.text(), names)));
}

NamedProblem problemOfFile(const InputFile& file, const InputFile& input)
{
    YamlNode root = parseWithIncludes(file, input);
    if (root.isMap()) {
        resolveSections(root);
        if (const YamlNode* section = findSection(root, {"problem"})) {
            return readProblem(*section);
        }
    }
    throw root.error("there is no 'problem' section. Give a Timeloop problem");
}

} // namespace

std::vector<std::string> listedProblemFiles(const InputFile& file)
{
    std::vector<std::string> paths;
    if ((file.extension() != ".yaml" && file.extension() != ".yml") || file.content.size() > maxYamlBytes) {
        return paths;
    }
    try {
        const YamlNode root = parseYaml(file.name, file.content);
        if (root.isSequence() && std::ranges::all_of(root.children, &YamlNode::isScalar)) {
            for (const YamlNode& entry : root.children) {
                std::ranges::move(pathsOfEntry(entry), std::back_inserter(paths));
            }
        }
    } catch (const InputError&) {
        return {}; // the reader that it was meant for says what is wrong
    }
    return paths;
}

std::vector<ListedProblem> readProblemList(const InputFile& input)
{
    struct Known {
        NamedProblem shape;
        int count = 0;
    };
    std::map<const InputFile*, Known> known;
    std::set<std::string> names;
    std::vector<ListedProblem> problems;
    for (const YamlNode& entry : listedEntries(input)) {
        const InputFile& file = fileOfEntry(entry, input);
        Known& problem = known[&file];
        if (problem.count == 0) {
            problem.shape = problemOfFile(file, input);
        }
        std::string name;
        do {
            name = withoutYamlExtension(file.name) + (++problem.count > 1 ? fmt::format("#{}", problem.count) : "");
        } while (!names.insert(name).second);
        problems.push_back({name, problem.shape});
    }
    return problems;
}

} // namespace accelscope::spatial
