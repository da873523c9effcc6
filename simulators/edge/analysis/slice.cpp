#include "simulators/edge/analysis/slice.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace accelscope::edge {
namespace {

/// Returns the text in lower case, with one space before and after each word.
std::string spacedWords(std::string_view text)
{
    std::string words = " ";
    for (const char letter : lowerCase(text) + ' ') {
        if (std::string_view(" -_(),/").find(letter) == std::string_view::npos) {
            words += letter;
        } else if (words.back() != ' ') {
            words += ' ';
        }
    }
    return words;
}

/// Keeps the items that have a name which one of the alternatives in `words` matches: the whole name if any is spelt
/// so, and otherwise a run of its words.
template <typename NamesOf>
void keepMatching(std::string_view words, const std::string& what, std::vector<bool>& isKept, const NamesOf& namesOf)
{
    if (trimmed(words).empty()) {
        return;
    }
    std::map<std::string, std::vector<std::size_t>> itemsByName;
    for (std::size_t index = 0; index < isKept.size(); ++index) {
        for (const std::string& name : namesOf(index)) {
            itemsByName[name].push_back(index);
        }
    }
    std::vector<bool> isMatched(isKept.size());
    for (const std::string_view alternative : split(words, '|')) {
        const std::string wanted = spacedWords(alternative);
        const auto isWhole = [&](const auto& entry) { return spacedWords(entry.first) == wanted; };
        const bool hasWhole = std::ranges::any_of(itemsByName, isWhole);
        std::vector<std::string> others;
        for (const auto& entry : itemsByName) {
            if (hasWhole ? isWhole(entry) : spacedWords(entry.first).find(wanted) != std::string::npos) {
                std::ranges::for_each(entry.second, [&](std::size_t index) { isMatched[index] = true; });
            } else {
                others.push_back(entry.first);
            }
        }
        if (others.size() == itemsByName.size()) {
            throw InputError::inParameter("only_" + what, unknownWord(what, trimmed(alternative), others));
        }
    }
    for (std::size_t index = 0; index < isKept.size(); ++index) {
        isKept[index] = isKept[index] && isMatched[index];
    }
}

std::vector<bool> keptSetups(const std::vector<Setup>& setups, const Setup& filter)
{
    std::vector<bool> isKept(setups.size(), true);
    for (const SetupText& text : setupTexts) {
        keepMatching(filter.*text.member, std::string(text.name), isKept,
                     [&](std::size_t index) { return std::array{setups[index].*text.member}; });
    }
    for (std::size_t index = 0; filter.threads > 0 && index < setups.size(); ++index) {
        isKept[index] = isKept[index] && setups[index].threads == filter.threads;
    }
    return isKept;
}

std::string threadsText(std::int64_t threads)
{
    return threads > 0 ? fmt::format("{} thread{}", threads, threads == 1 ? "" : "s") : "";
}

void appendPart(std::string& label, std::string_view part)
{
    if (!part.empty() && part != notStated) {
        label.append(label.empty() ? "" : ", ").append(part);
    }
}

std::vector<std::string> labelDistinct(const std::vector<Setup>& setups)
{
    std::vector<std::string> labels(setups.size());
    for (const SetupText& text : setupTexts) {
        std::set<std::string_view> values;
        for (const Setup& setup : setups) {
            values.insert(setup.*text.member);
        }
        values.erase(notStated);
        for (std::size_t index = 0; values.size() > 1 && index < setups.size(); ++index) {
            appendPart(labels[index], setups[index].*text.member);
        }
    }
    // Equal labels get their threads. What is then still nameless, or shares its name, gets the long form.
    const auto shared = [&labels] {
        std::map<std::string_view, std::size_t> uses;
        for (const std::string& label : labels) {
            ++uses[label];
        }
        return mapped<bool>(labels, [&](const std::string& label) { return uses[label] > 1; });
    };
    const std::vector<bool> needsThreads = shared();
    for (std::size_t index = 0; index < setups.size(); ++index) {
        appendPart(labels[index], needsThreads[index] ? threadsText(setups[index].threads) : "");
    }
    const std::vector<bool> needsAll = shared();
    for (std::size_t index = 0; index < setups.size(); ++index) {
        if (labels[index].empty() || needsAll[index]) {
            labels[index] = setupName(setups[index]);
        }
    }
    return labels;
}

} // namespace

Slice selectSlice(const Dataset& dataset, const SliceFilter& filter)
{
    const MeasurementSet& set = dataset.set;
    Slice slice{.hasModel = std::vector<bool>(set.models.size(), true),
                .labels = std::vector<std::string>(set.setups.size())};
    keepMatching(filter.model, "model", slice.hasModel, [&](std::size_t index) {
        return std::array{set.models[index].name, set.models[index].family, set.models[index].kind};
    });
    const std::vector<bool> hasSetup = keptSetups(set.setups, filter.setup);
    std::vector<Setup> setups;
    for (std::size_t index = 0; index < set.setups.size(); ++index) {
        if (hasSetup[index]) {
            slice.setups.push_back(index);
            setups.push_back(set.setups[index]);
        }
    }
    std::vector<std::string> labels = labelSetups(setups);
    for (std::size_t at = 0; at < labels.size(); ++at) {
        slice.labels[slice.setups[at]] = std::move(labels[at]);
    }
    for (std::size_t index = 0; index < set.measurements.size(); ++index) {
        if (hasSetup[set.measurements[index].setup] && slice.hasModel[set.measurements[index].model]) {
            slice.measurements.push_back(index);
        }
    }
    return slice;
}

std::vector<std::string> labelSetups(const std::vector<Setup>& setups)
{
    const std::set<Setup> sorted(setups.begin(), setups.end());
    const std::vector<Setup> distinct(sorted.begin(), sorted.end());
    const std::vector<std::string> names = labelDistinct(distinct);
    return mapped<std::string>(setups, [&](const Setup& setup) {
        return names[static_cast<std::size_t>(std::ranges::lower_bound(distinct, setup) - distinct.begin())];
    });
}

std::string setupName(const Setup& setup)
{
    std::string name;
    for (const SetupText& text : setupTexts) {
        appendPart(name, setup.*text.member);
    }
    appendPart(name, threadsText(setup.threads));
    return name.empty() ? std::string(notStated) : name;
}

} // namespace accelscope::edge
