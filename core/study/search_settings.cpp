#include "core/study/search_settings.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/yaml.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

using ListKey = std::pair<const char*, std::vector<std::string> SearchSettings::*>;
constexpr std::array<ListKey, 5> searchLists{{{"minimize", &SearchSettings::minimize},
                                              {"maximize", &SearchSettings::maximize},
                                              {"subject_to", &SearchSettings::subjectTo},
                                              {"over", &SearchSettings::over},
                                              {"for_each", &SearchSettings::forEach}}};

} // namespace

const std::vector<std::string>& searchAggregateWords()
{
    static const std::vector<std::string> words{"mean", "geomean", "worst"};
    return words;
}

SearchAggregate parseSearchAggregate(std::string_view word)
{
    const std::vector<std::string>& words = searchAggregateWords();
    const auto found = std::ranges::find(words, lowerCase(word));
    if (found == words.end()) {
        throw InputError(unknownWord("aggregate", word, words), "search");
    }
    return static_cast<SearchAggregate>(found - words.begin());
}

void checkSearch(const SearchSettings& settings)
{
    const auto refuse = [](const std::string& why) { throw InputError("a search " + why, "search"); };
    const std::size_t objectives = settings.minimize.size() + settings.maximize.size();
    if (objectives == 0) {
        refuse("needs something to minimize or maximize, such as latency_ms");
    }
    if (objectives > maxObjectives) {
        refuse(fmt::format("has at most {} objectives, and this has {}. Put the others under subject_to", maxObjectives,
                           objectives));
    }
    if (settings.subjectTo.size() > maxLimits) {
        refuse(fmt::format("has at most {} limits under subject_to", maxLimits));
    }
    if (settings.runs < 1 || settings.runs > maxSearchRuns) {
        refuse(fmt::format("takes from 1 to {} runs, not {}", readableNumber(maxSearchRuns), settings.runs));
    }
    for (const std::string& name : settings.over) {
        if (contains(settings.forEach, name)) {
            refuse(fmt::format("cannot have {} under both over and for_each", inQuotes(name)));
        }
    }
}

SearchSettings readSearch(const YamlNode& node)
{
    node.allowOnly({"minimize", "maximize", "subject_to", "runs", "seed", "over", "aggregate", "for_each"});
    SearchSettings settings;
    for (const auto& [key, member] : searchLists) {
        if (const YamlNode* list = node.find(key)) {
            settings.*member = list->texts();
        }
    }
    for (const auto& [key, member] : {std::pair("runs", &SearchSettings::runs), {"seed", &SearchSettings::seed}}) {
        if (const YamlNode* number = node.find(key)) {
            settings.*member = number->integer();
        }
    }
    const std::string aggregate = node.find("aggregate") != nullptr ? node.at("aggregate").text() : "mean";
    try {
        settings.aggregate = parseSearchAggregate(aggregate);
        checkSearch(settings);
    } catch (const InputError& error) {
        throw node.error(error.what());
    }
    return settings;
}

std::string writeSearch(const SearchSettings& settings)
{
    std::string text = "search:\n";
    for (const auto& [key, member] : searchLists) {
        if (!(settings.*member).empty()) {
            text += fmt::format("  {}: [{}]\n", key, joined(mapped<std::string>(settings.*member, yamlScalar), ", "));
        }
    }
    if (settings.aggregate != SearchAggregate::Mean) {
        text += fmt::format("  aggregate: {}\n", searchAggregateWords()[static_cast<std::size_t>(settings.aggregate)]);
    }
    return text + fmt::format("  runs: {}\n  seed: {}\n", settings.runs, settings.seed);
}

void setSearch(Study& study, SearchSettings settings)
{
    if (!study.search) {
        study.title = study.title.empty() ? "" : study.title + ": the best design";
        study.question.clear();
        study.description.clear();
        study.samplePoints = 0;
        study.baseline.clear();
        study.answer.clear();
    }
    const SearchSettings before = study.search.value_or(SearchSettings());
    if (before.minimize != settings.minimize || before.maximize != settings.maximize ||
        before.subjectTo.size() > settings.subjectTo.size()) {
        study.figures.clear();
    }
    study.search = std::move(settings);
}

} // namespace accelscope
