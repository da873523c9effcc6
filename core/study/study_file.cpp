#include "core/study/study_file.h"

#include "core/base/collections.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/yaml.h"
#include "core/study/design_editor.h"
#include "core/study/question.h"
#include "core/study/resolver.h"
#include "core/study/search_settings.h"
#include "core/study/value_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace accelscope {
namespace {

namespace fs = std::filesystem;

std::string textAt(const YamlNode& map, std::string_view key)
{
    const YamlNode* node = map.find(key);
    return node == nullptr || node->isNull() ? "" : std::string(trimmed(node->text()));
}

std::vector<std::string> textsAt(const YamlNode& map, std::string_view key)
{
    const YamlNode* node = map.find(key);
    return node == nullptr ? std::vector<std::string>() : node->texts();
}

/// A list is a set of values. A map, or a list inside the list, is one value in flow style.
std::string valuesText(const YamlNode& node)
{
    if (node.isMap()) {
        return node.flow();
    }
    if (!node.isSequence()) {
        return node.text();
    }
    return joinSet(mapped<std::string>(
        node.children, [](const YamlNode& item) { return item.isScalar() ? item.scalar : item.flow(); }));
}

/// Runs a check of one entry, and gives any error that entry's line.
void atLineOf(const YamlNode& node, const std::function<void()>& check)
{
    try {
        check();
    } catch (const InputError& error) {
        throw node.error(error.what());
    }
}

class StudyReader {
public:
    explicit StudyReader(const Catalog* catalog) : m_catalog(catalog) {}

    Study read(const YamlNode& root)
    {
        root.allowOnly({"title", "question", "description", "answer", "simulator", "parameters", "cases", "baseline",
                        "constraints", "derived", "sample", "search", "include", "figures", "designs"});
        Study study{.title = textAt(root, "title"),
                    .question = textAt(root, "question"),
                    .description = textAt(root, "description"),
                    .simulator = readSimulator(root),
                    .constraints = textsAt(root, "constraints"),
                    .included = textsAt(root, "include"),
                    .baseline = joined(textsAt(root, "baseline"), " ")};
        const std::vector<std::string> simulators = readCases(root, study);
        if (simulators.empty() && study.included.empty() && m_catalog != nullptr) {
            throw root.error("a study needs 'simulator': one of " + joined(m_catalog->ids(), ", "));
        }
        study.parameters = readParameters(root, simulators);
        if (const YamlNode* derived = root.find("derived")) {
            for (const YamlNode& metric : derived->entries()) {
                study.derived.push_back({metric.key, metric.text()});
            }
        }
        if (const YamlNode* designs = root.find("designs")) {
            for (const YamlNode& design : designs->entries()) {
                atLineOf(design, [&] { checkDesignName(design.key); });
                if (!design.isScalar()) {
                    throw design.error("a design is the text of its file. Write '|' after its name");
                }
                study.designs.push_back({design.key, design.text()});
            }
        }
        if (const YamlNode* sample = root.find("sample")) {
            readSample(*sample, study);
        }
        if (const YamlNode* search = root.find("search")) {
            study.search = readSearch(*search);
        }
        if (const YamlNode* figures = root.find("figures")) {
            study.figures = readFigures(*figures);
        }
        if (const YamlNode* answer = root.find("answer")) {
            readAnswer(*answer, study);
        }
        return study;
    }

private:
    std::string readSimulator(const YamlNode& map)
    {
        std::string id = textAt(map, "simulator");
        if (m_catalog != nullptr && !id.empty()) {
            atLineOf(map.at("simulator"), [&] { id = m_catalog->at(id).descriptor().id; });
        }
        return id;
    }

    /// Returns the simulators that the study runs.
    std::vector<std::string> readCases(const YamlNode& root, Study& study)
    {
        std::vector<std::string> simulators;
        std::set<std::string> names;
        const YamlNode* cases = root.find("cases");
        for (const YamlNode& node : cases != nullptr ? cases->items() : std::vector<YamlNode>()) {
            node.allowOnly({"name", "simulator", "parameters"});
            Case one{.name = node.at("name").text(), .simulator = readSimulator(node)};
            simulators.push_back(one.simulator.empty() ? study.simulator : one.simulator);
            if (simulators.back().empty()) {
                throw node.error(fmt::format("the case {} needs 'simulator', or the study does", inQuotes(one.name)));
            }
            if (!names.insert(one.name).second) {
                throw node.error(fmt::format("two cases are named {}", inQuotes(one.name)));
            }
            one.parameters = readParameters(node, {simulators.back()});
            study.cases.push_back(std::move(one));
        }
        if (simulators.empty() && !study.simulator.empty()) {
            simulators.push_back(study.simulator);
        }
        return simulators;
    }

    Assignments readParameters(const YamlNode& map, const std::vector<std::string>& simulators)
    {
        Assignments assignments;
        const YamlNode* parameters = map.find("parameters");
        for (const YamlNode& node : parameters != nullptr ? parameters->entries() : std::vector<YamlNode>()) {
            assignments.push_back({node.key, valuesText(node)});
            if (m_catalog != nullptr && !simulators.empty()) {
                atLineOf(node, [&] { check(assignments.back(), simulators); });
            }
        }
        return assignments;
    }

    void check(const Assignment& assignment, const std::vector<std::string>& simulators)
    {
        const auto declaresIt = [&](const std::string& id) {
            return m_catalog->at(id).descriptor().findParameter(assignment.name) != nullptr;
        };
        const auto owner = std::find_if(simulators.begin(), simulators.end() - 1, declaresIt);
        const Parameter& parameter = declaredParameter(m_catalog->at(*owner).descriptor(), assignment.name);
        countValues(m_values, assignment.name, parseValueSet(parameter, assignment.name, assignment.text).size());
    }

    static void readAnswer(const YamlNode& node, Study& study)
    {
        node.allowOnly(questionKeys());
        for (const YamlNode& key : node.entries()) {
            study.answer.push_back({lowerCase(key.key), key.isSequence() ? joinSet(key.texts()) : key.text()});
            atLineOf(key, [&] { static_cast<void>(readQuestion(study.answer)); });
        }
    }

    static void readSample(const YamlNode& node, Study& study)
    {
        if (node.isMap()) {
            node.allowOnly({"points", "seed"});
            study.sampleSeed = node.find("seed") != nullptr ? node.at("seed").integer() : 1;
        }
        study.samplePoints = (node.isMap() ? node.at("points") : node).integer();
        if (study.samplePoints < 1) {
            throw node.error("a sample needs at least 1 point");
        }
    }

    const Catalog* m_catalog;
    std::size_t m_values = 0;
};

std::string line(std::string_view indent, std::string_view key, const std::string& text)
{
    return text.empty() ? "" : fmt::format("{}{}: {}\n", indent, key, yamlScalar(text));
}

std::string listed(const std::vector<std::string>& items)
{
    return "[" + joined(mapped<std::string>(items, yamlScalar), ", ") + "]";
}

std::string block(std::string_view indent, std::string_view key, const Assignments& assignments, bool asSets)
{
    std::string text = assignments.empty() ? "" : fmt::format("{}{}:\n", indent, key);
    for (const Assignment& one : assignments) {
        const std::vector<std::string> items = splitSet(one.text);
        // As a list, a long set could pass YAML's limit on entries, and a stored study would never open again.
        constexpr std::size_t longestList = 1000;
        const bool isList = asSets && items.size() > 1 && items.size() <= longestList && joinSet(items) == one.text;
        text +=
            fmt::format("{}  {}: {}\n", indent, yamlScalar(one.name), isList ? listed(items) : yamlScalar(one.text));
    }
    return text;
}

/// Each text stands line by line, unless YAML would read it back differently.
std::string designsBlock(const Assignments& designs)
{
    const auto isOdd = [](unsigned char letter) { return (letter < ' ' && letter != '\n') || letter == 0x7F; };
    std::string text = designs.empty() ? "" : "designs:\n";
    for (const auto& [name, content] : designs) {
        const std::string lines(trimmed(content));
        const bool isLiteral = !lines.empty() && content == lines + "\n" && std::ranges::none_of(content, isOdd);
        text += fmt::format("  {}: {}\n", yamlScalar(name),
                            isLiteral ? replacedAll("|\n" + lines, "\n", "\n    ") : yamlScalar(content));
    }
    return text;
}

/// The name of the bundled study at this resource, or empty if it is something else.
std::string studyName(const Resource& one)
{
    return one.path.starts_with("studies/") && one.path.ends_with(".yaml") ? fs::path(one.path).stem().string() : "";
}

} // namespace

Study parseStudy(std::string_view fileName, std::string_view bytes, const Catalog* catalog)
{
    const YamlNode root = parseYaml(fileName, bytes);
    if (!root.isMap()) {
        throw root.error("is not a study. A study is a YAML file with 'simulator:' and 'parameters:'");
    }
    return StudyReader(catalog).read(root);
}

std::string writeStudy(const Study& study)
{
    std::string text = line("", "title", study.title) + line("", "question", study.question) +
                       line("", "description", study.description) + block("", "answer", study.answer, false) +
                       line("", "simulator", study.simulator) + block("", "parameters", study.parameters, true);
    text += study.cases.empty() ? "" : "cases:\n";
    for (const Case& one : study.cases) {
        text += fmt::format("  - name: {}\n", yamlScalar(one.name)) + line("    ", "simulator", one.simulator) +
                block("    ", "parameters", one.parameters, true);
    }
    text += study.constraints.empty() ? "" : "constraints: " + listed(study.constraints) + "\n";
    if (study.samplePoints > 0) {
        text += fmt::format("sample: {{points: {}, seed: {}}}\n", study.samplePoints, study.sampleSeed);
    }
    text += study.search ? writeSearch(*study.search) : "";
    text += study.included.empty() ? "" : "include: " + listed(study.included) + "\n";
    text += line("", "baseline", study.baseline) + block("", "derived", study.derived, false);
    text += study.figures.empty() ? "" : "figures:\n" + writeFigures(study.figures, "  ");
    text += designsBlock(study.designs);
    return text.empty() ? "{}\n" : text;
}

Study loadStudyFile(const std::string& path, const Catalog& catalog)
{
    Study study = parseStudy(path, readFile(path, maxYamlBytes), &catalog);
    const fs::path folder = fs::path(path).parent_path();
    rewritePaths(study, catalog, [&](const std::string& file) { return (folder / file).string(); });
    if (study.title.empty()) {
        study.title = fs::path(path).stem().string();
    }
    return study;
}

void saveStudyFile(const std::string& path, Study study, const Catalog& catalog)
{
    const fs::path folder = fs::absolute(path).parent_path();
    rewritePaths(study, catalog, [&](const std::string& file) {
        const fs::path relative = fs::proximate(file, folder);
        // A bare name could be taken for a built-in choice.
        return (relative.has_parent_path() || relative.has_extension() ? relative : "." / relative).string();
    });
    writeFile(path, writeStudy(study));
}

std::vector<BundledStudy> bundledStudies(const Catalog& catalog)
{
    const std::vector<std::string> ids = catalog.ids();
    const auto rankOf = [&](const std::string& id) {
        return static_cast<std::size_t>(std::find(ids.begin(), ids.end(), id) - ids.begin());
    };
    std::vector<BundledStudy> studies;
    for (const Resource& one : allResources()) {
        if (std::string name = studyName(one); !name.empty()) {
            studies.push_back({std::move(name), parseStudy(one.path, one.content)});
        }
    }
    std::erase_if(studies, [&](const BundledStudy& bundled) {
        const auto isAbsent = [&](const std::string& id) { return !id.empty() && rankOf(id) == ids.size(); };
        return isAbsent(bundled.study.simulator) ||
               std::any_of(bundled.study.cases.begin(), bundled.study.cases.end(),
                           [&](const Case& one) { return isAbsent(one.simulator); });
    });
    std::stable_sort(studies.begin(), studies.end(), [&](const BundledStudy& a, const BundledStudy& b) {
        return rankOf(a.study.simulator) < rankOf(b.study.simulator);
    });
    return studies;
}

Study findStudy(const std::string& nameOrPath, const Catalog& catalog)
{
    if (const Simulator* simulator = catalog.find(nameOrPath)) {
        return {.simulator = simulator->descriptor().id};
    }
    std::vector<std::string> names = catalog.ids();
    for (const Resource& one : allResources()) {
        if (const std::string name = studyName(one); !name.empty()) {
            if (equalIgnoringCase(name, nameOrPath)) {
                return parseStudy(one.path, one.content, &catalog);
            }
            names.push_back(name);
        }
    }
    std::error_code error;
    if (fs::exists(nameOrPath, error) || fs::path(nameOrPath).has_extension()) {
        return loadStudyFile(nameOrPath, catalog);
    }
    throw InputError(unknownWord("study or simulator", nameOrPath, names) + ", or a YAML file");
}

} // namespace accelscope
