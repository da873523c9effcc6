#include "simulators/spatial/timeloop/parsing/project.h"

#include "core/base/text.h"
#include "core/io/yaml_includes.h"
#include "simulators/spatial/timeloop/parsing/document.h"
#include "simulators/spatial/timeloop/parsing/variables.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace accelscope::spatial {
namespace {

bool isYamlFile(const InputFile& file)
{
    return isOneOf(file.extension(), {".yaml", ".yml"});
}

/// Timeloop's front end passes over every key with "ignore" in it, under which people keep their anchors.
void dropIgnored(YamlNode& node)
{
    std::erase_if(node.children, [](const YamlNode& child) { return child.key.find("ignore") != std::string::npos; });
    std::ranges::for_each(node.children, dropIgnored);
}

bool isAccelForgeSection(const YamlNode& section)
{
    const YamlNode* nodes = section.isMap() ? section.find("nodes") : nullptr;
    const auto isItsNode = [](const YamlNode& node) {
        return isOneOf(node.tag, {"Memory", "Toll", "Fanout", "ProcessingStage", "Temporal", "Spatial"});
    };
    return (section.key == "workload" && section.isMap() && section.find("einsums") != nullptr) ||
           (nodes != nullptr && std::ranges::any_of(nodes->children, isItsNode));
}

bool isDesignSection(const YamlNode& section)
{
    return isConstraintsKey(section.key) || isAccelForgeSection(section) ||
           isOneOf(section.key,
                   {"arch", "architecture", "problem", "mapping", "variables", "ERT", "ART", "sparse_optimizations"});
}

/// Timeloop and Accelergy leave these beside their inputs.
bool isToolOutput(const InputFile& file)
{
    const std::string name = file.name.substr(file.name.rfind('/') + 1);
    return name.starts_with("timeloop-") || name.starts_with("parsed-processed-input") ||
           name.starts_with("flattened_architecture") || name.starts_with("ERT_summary");
}

std::size_t nodeCount(const YamlNode& node)
{
    std::size_t count = 1 + (node.key.size() + node.scalar.size()) / 256;
    for (const YamlNode& child : node.children) {
        count += nodeCount(child);
    }
    return count;
}

YamlNode parseFolder(const InputFile& folder)
{
    std::vector<InputFile> files = ownFiles(folder);
    std::erase_if(files, [](const InputFile& file) { return !isYamlFile(file); });
    if (std::ranges::all_of(files, isToolOutput)) { // a folder of results holds its whole input in one file
        std::erase_if(files, [](const InputFile& file) { return !file.name.ends_with("parsed-processed-input.yaml"); });
    } else {
        std::erase_if(files, isToolOutput);
    }
    YamlNode root{.kind = YamlNode::Kind::Map, .file = folder.name};
    std::size_t nodes = 0;
    for (const InputFile& file : files) {
        YamlNode part = parseWithIncludes(file, folder);
        if (!part.isMap() || std::ranges::none_of(part.children, isDesignSection)) {
            continue;
        }
        nodes += nodeCount(part);
        if (nodes > maxYamlNodes) {
            throw root.error(fmt::format("its files have more than the limit of {} entries in all", maxYamlNodes));
        }
        const YamlNode* problem = findSection(part, {"problem"});
        for (YamlNode& section : part.children) {
            if (&section == problem) {
                section.tag = file.name; // it names the layer, and its own lines may come from an included file
            }
            root.children.push_back(std::move(section));
        }
    }
    return root;
}

} // namespace

std::vector<std::string> timeloopIncludes(const InputFile& file)
{
    const bool mayInclude = isYamlFile(file) || isOneOf(file.extension(), {".jinja", ".jinja2", ".j2", ".inc"});
    return mayInclude ? includedPaths(file.name, file.content) : std::vector<std::string>();
}

bool isTimeloopInput(const InputFile& input)
{
    if (input.isFolder) {
        return true;
    }
    if (isOneOf(input.extension(), {".onnx", ".csv", ".tsv"}) || input.content.size() > maxYamlBytes) {
        return false;
    }
    try {
        const YamlNode root = parseYaml(input.name, input.content, true);
        if (root.isSequence() && !root.children.empty()) { // the names of problem files
            return std::ranges::all_of(root.children, &YamlNode::isScalar);
        }
        return root.isMap() && (findKey(root, {"problem", "arch", "architecture", "mapping"}) != nullptr ||
                                std::ranges::any_of(root.children, isAccelForgeSection));
    } catch (const InputError&) {
        // The file is a template or malformed, and the reader that it was meant for should say so.
        return input.content.find("problem:") != std::string::npos ||
               input.content.find("einsums:") != std::string::npos || !timeloopIncludes(input).empty();
    }
}

std::vector<InputFile> ownFiles(const InputFile& input)
{
    if (const InputFile* main = input.mainFile()) {
        return {{.name = input.name, .content = main->content}};
    }
    const auto find = [&](const std::string& name) {
        const InputFile* member = input.member(name);
        return member != nullptr ? &member->content : nullptr;
    };
    constexpr std::size_t mostBytes = 4 * maxYamlBytes;
    std::size_t bytes = 0;
    std::set<std::string> included;
    for (const InputFile& member : input.members) {
        const std::vector<std::string> paths = timeloopIncludes(member);
        for (const std::string& path : paths) {
            included.insert(includedName(member.name, path));
        }
        // Expanding here also finds a loop among files that would otherwise all be passed over as included.
        if (!paths.empty() && isYamlFile(member)) {
            bytes += expandIncludes(member.name, member.content, find).text.size();
        }
        if (bytes > mostBytes) {
            throw InputError::inFile(
                input.name, 0,
                fmt::format("its files pass the limit of {} MiB in all, with what they include", mostBytes >> 20));
        }
    }
    std::vector<InputFile> files;
    std::ranges::copy_if(input.members, std::back_inserter(files),
                         [&](const InputFile& member) { return !included.contains(member.name); });
    return files;
}

YamlNode parseWithIncludes(const InputFile& file, const InputFile& input)
{
    const YamlSource source = expandIncludes(file.name, file.content, [&](const std::string& name) {
        const InputFile* member = input.member(name);
        return member != nullptr ? &member->content : nullptr;
    });
    if (source.text.starts_with("arch =") || source.text.find("\narch =") != std::string::npos) {
        throw InputError::inFile(
            file.name, 0, "this is in libconfig's form, which is not read. Write it as YAML, with the same keys");
    }
    return parseYaml(source);
}

void resolveSections(YamlNode& root)
{
    dropIgnored(root);
    std::erase_if(root.children, [](const YamlNode& section) { // these feed only Accelergy or the front end
        return section.key.find("components") != std::string::npos || section.key.find("globals") != std::string::npos;
    });
    for (const YamlNode& section : root.children) {
        if (isAccelForgeSection(section)) {
            throw section.error(
                "this is AccelForge's form, not Timeloop's, and it is not read. Describe the same design in "
                "Timeloop's form: !Component nodes with a class, and a 'problem'");
        }
        if (!isConstraintsKey(section.key)) {
            checkKey(
                section,
                {"arch", "architecture", "problem", "mapping", "constraints", "mapspace", "variables", "ERT", "ART"},
                {"mapper", "model", "version", "dumped_by_timeloop_front_end", "sparse_optimizations"});
        }
    }
    if (const YamlNode* table = findKey(root, {"ERT", "ART"});
        table != nullptr && findKey(root, {"arch", "architecture"}) == nullptr) {
        throw table->error(fmt::format(
            "the table '{}' is read only in the architecture's file. Move it there, or give its file as {}=",
            table->key, lowerCase(table->key)));
    }
    if (const YamlNode* sparse = findKey(root, {"sparse_optimizations"});
        sparse != nullptr && !asksForNothing(*sparse) && findKey(root, {"arch", "architecture"}) == nullptr) {
        throw sparse->error(
            fmt::format("{} is read only with the architecture. Move it to that file, or give their folder as arch=",
                        inQuotes(sparse->key)));
    }
    evaluateExpressions(root);
}

YamlNode parseTimeloop(const InputFile& input)
{
    YamlNode root =
        input.mainFile() != nullptr ? parseWithIncludes(ownFiles(input).front(), input) : parseFolder(input);
    if (root.isMap()) {
        resolveSections(root);
    }
    return root;
}

const YamlNode* findSection(const YamlNode& root, std::initializer_list<std::string_view> spellings)
{
    const YamlNode* first = findKey(root, spellings);
    for (const YamlNode& section : root.entries()) {
        if (&section != first && isOneOf(section.key, spellings) && section.flow() != first->flow()) {
            throw section.error(
                fmt::format("a different {} is given in {}:{} too. Give one of them: its own file, or a file "
                            "that names the parts with {{{{include_text('FILE')}}}}",
                            inQuotes(section.key), first->file, first->line));
        }
    }
    return first;
}

} // namespace accelscope::spatial
