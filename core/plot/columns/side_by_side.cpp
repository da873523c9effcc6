#include "core/plot/columns/side_by_side.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/run_sheet.h"
#include "core/model/declarations.h"
#include "core/plot/selection.h"
#include "core/plot/styles.h"
#include "core/study/question.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

using Chosen = std::vector<std::size_t>;

bool isFeasible(const Alternatives& all, std::size_t alternative)
{
    return all.comparison().runs()[all.firstRun(alternative)].status != Status::Infeasible;
}

/// On how many axes the two differ.
std::size_t distanceBetween(const Alternatives& all, std::size_t a, std::size_t b)
{
    return static_cast<std::size_t>(std::ranges::count_if(all.axes(), [&](const std::string& axis) {
        return all.comparison().field(all.firstRun(a), axis) != all.comparison().field(all.firstRun(b), axis);
    }));
}

const std::string& originOf(const Alternatives& all, std::size_t alternative)
{
    return all.comparison().experiment().cases[all.comparison().runs()[all.firstRun(alternative)].caseIndex].origin;
}

/// From each experiment that was joined to this one, the alternative most like the chief one.
Chosen oneOfEachExperiment(const Alternatives& all, std::size_t chief)
{
    Chosen chosen;
    for (std::size_t one = 0; one < all.size() && !all.comparison().experiment().study.included.empty(); ++one) {
        auto* rival = findBy(chosen, originOf(all, one), [&](std::size_t other) { return originOf(all, other); });
        if (rival == nullptr) {
            chosen.push_back(one);
        } else if (distanceBetween(all, one, chief) < distanceBetween(all, *rival, chief)) {
            *rival = one;
        }
    }
    return chosen;
}

/// An edit of the study may have taken away the runs that it names, or the fields that it names them by.
std::vector<std::size_t> runsNamedAsColumns(const Comparison& comparison)
{
    try {
        const std::string filter = readQuestion(comparison.experiment().study.answer).columns;
        return filter.empty() ? std::vector<std::size_t>() : plot::selectRuns(comparison, {.filter = filter});
    } catch (const InputError&) {
        return {};
    }
}

Chosen chosenAlternatives(const Alternatives& all, const std::vector<std::size_t>& selected, const Answer& answer)
{
    Chosen chosen;
    const auto add = [&](const std::vector<std::size_t>& runs, std::size_t most) {
        for (auto run = runs.begin(); run != runs.end() && chosen.size() < most; ++run) {
            addUnique(chosen, all.ofRun(*run));
        }
    };
    add(selected, mostColumns);
    if (chosen.empty()) {
        chosen = oneOfEachExperiment(all, answer.runs.empty() ? 0 : all.ofRun(answer.runs[0]));
        chosen.resize(chosen.size() < 2 ? 0 : std::min(chosen.size(), mostColumns));
    }
    if (chosen.empty()) {
        add(runsNamedAsColumns(all.comparison()), mostColumns);
    }
    if (chosen.empty()) {
        add(answer.runs, mostColumns);
    }
    if (chosen.size() == 1) {
        addUnique(chosen, all.baselineOf(chosen[0]).value_or(chosen[0]));
        add(answer.runs, 2);
    }
    for (std::size_t one = 0; one < all.size() && chosen.size() < 2; ++one) {
        if (isFeasible(all, one) || (chosen.empty() && one + 1 == all.size())) {
            addUnique(chosen, one);
        }
    }
    std::ranges::sort(chosen);
    // An answer that has a baseline of its own names it last.
    if (!answer.runs.empty() && findAssignment(all.comparison().experiment().study.answer, "against") != nullptr) {
        std::ranges::stable_partition(chosen, [&](std::size_t one) { return one == all.ofRun(answer.runs.back()); });
    }
    std::ranges::stable_partition(chosen, [&](std::size_t one) { return all.baselineOf(one) == one; });
    return chosen;
}

/// The case goes unnamed where one other word tells all the columns apart, unless experiments are being compared.
std::string titleOf(const Comparison& comparison, std::size_t run, const std::vector<std::size_t>& runs,
                    const std::vector<std::string>& differing)
{
    if (differing.size() == 2 && differing[0] == "case" && comparison.experiment().study.included.empty()) {
        const auto words = mapped<Value>(runs, [&](std::size_t one) { return comparison.field(one, differing[1]); });
        if (std::ranges::all_of(
                words, [&](const Value& word) { return word.isText() && std::ranges::count(words, word) == 1; })) {
            return capitalised(spokenSetting(comparison, differing[1], comparison.field(run, differing[1])));
        }
    }
    return headingOf(comparison, run, differing);
}

/// The settings that differ without being named in the columns' titles.
std::string otherDifferences(const Comparison& comparison, const std::vector<std::size_t>& runs,
                             const std::vector<std::string>& named)
{
    constexpr std::size_t most = 4;
    std::vector<std::string> parts;
    for (const std::string& name : comparison.parameterNames()) {
        const auto values = mapped<Value>(runs, [&](std::size_t run) { return comparison.field(run, name); });
        if (!contains(named, name) && !contains(values, Value()) &&
            std::ranges::count(values, values[0]) < std::ssize(values)) {
            const std::string words = joined(
                mapped<std::string>(values, [&](const Value& value) { return spokenValue(comparison, name, value); }),
                " / ");
            parts.push_back(midSentence(comparison.info(name).label) + (words.size() > 60 ? "" : " (" + words + ")"));
        }
    }
    if (const std::size_t count = parts.size(); count > most) {
        parts.resize(most - 1);
        parts.push_back(counted(count - parts.size(), "more setting"));
    }
    return parts.empty() ? "" : "They also differ in " + spokenList(parts) + ".";
}

/// A few of the answer's and the headline metrics: rather those that most columns have, and on which they differ.
std::vector<std::string> keyMetrics(const Alternatives& all, const Chosen& chosen, const Answer& answer)
{
    std::vector<std::pair<std::string, std::size_t>> scored;
    for (const std::string& metric : concatenated({answer.metrics, all.comparison().headlineMetrics()})) {
        std::vector<double> means;
        for (const std::size_t one : chosen) {
            if (const Estimate estimate = all.estimate(one, metric); !estimate.empty()) {
                means.push_back(estimate.mean());
            }
        }
        if (!means.empty() && findBy(scored, metric, [](const auto& one) { return one.first; }) == nullptr) {
            const bool differs = std::ranges::max(means) > 1.01 * std::ranges::min(means);
            scored.emplace_back(metric, 2 * means.size() + (differs || scored.empty() ? 1 : 0));
        }
    }
    std::ranges::stable_sort(scored, std::greater(), [](const auto& one) { return one.second; });
    scored.resize(std::min<std::size_t>(scored.size(), chosen.size() > 2 ? 4 : 5));
    return mapped<std::string>(scored, [](const auto& one) { return one.first; });
}

KeyNumber keyNumberOf(const Alternatives& all, std::size_t alternative, std::size_t first, const std::string& metric)
{
    const FieldInfo info = all.comparison().info(metric);
    const Estimate own = all.estimate(alternative, metric);
    if (own.empty()) {
        return {info.label};
    }
    return {info.label, spokenQuantity(own.mean(), info.unit), spokenInterval(own, info.unit),
            alternative == first ? Change() : changeOf(own, all.estimate(first, metric), info)};
}

/// Those most like the columns come first, since a large sweep cannot be offered whole.
std::vector<SideBySide::Offer> offersBeside(const Alternatives& all, const Chosen& chosen)
{
    constexpr std::size_t most = 30;
    std::vector<std::pair<std::size_t, std::size_t>> near;
    for (std::size_t one = 0; one < all.size(); ++one) {
        if (!contains(chosen, one) && isFeasible(all, one)) {
            const bool isOtherCase = all.comparison().runs()[all.firstRun(one)].caseIndex !=
                                     all.comparison().runs()[all.firstRun(chosen.back())].caseIndex;
            near.emplace_back(distanceBetween(all, one, chosen.back()) + (isOtherCase ? 1 : 0), one);
        }
    }
    std::ranges::sort(near);
    near.resize(std::min(near.size(), most));
    return mapped<SideBySide::Offer>(near, [&](const auto& one) {
        const std::span<const std::size_t> runs = all.runsOf(one.second);
        return SideBySide::Offer{headingOf(all.comparison(), runs[0], all.axes()), {runs.begin(), runs.end()}};
    });
}

/// The same columns at each other value of an axis that they share.
std::vector<SideBySide::Offer> movesAlong(const Alternatives& all, const Chosen& chosen, const std::string& axis)
{
    constexpr std::size_t most = 16;
    const Comparison& comparison = all.comparison();
    std::vector<std::pair<Value, Chosen>> found;
    for (std::size_t one = 0; one < all.size(); ++one) {
        const Value value = comparison.field(all.firstRun(one), axis);
        if (value == comparison.field(all.firstRun(chosen[0]), axis) ||
            std::ranges::none_of(chosen, [&](std::size_t column) { return distanceBetween(all, one, column) == 1; })) {
            continue;
        }
        auto* known = findBy(found, value, [](const auto& move) { return move.first; });
        if (known != nullptr || found.size() < most) {
            (known != nullptr ? *known : found.emplace_back(value, Chosen())).second.push_back(one);
        }
    }
    std::erase_if(found, [&](const auto& move) { return move.second.size() != chosen.size(); });
    return mapped<SideBySide::Offer>(found, [&](const auto& move) {
        SideBySide::Offer offer{comparison.info(axis).label + ": " + spokenValue(comparison, axis, move.first)};
        for (const std::size_t one : move.second) {
            std::ranges::copy(all.runsOf(one), std::back_inserter(offer.runs));
        }
        return offer;
    });
}

} // namespace

SideBySide chooseColumns(const Comparison& comparison, const std::vector<std::size_t>& selected, const Answer& answer)
{
    const Alternatives all(comparison);
    const Chosen chosen = chosenAlternatives(all, selected, answer);
    if (chosen.empty()) {
        return {};
    }
    const auto firstRuns = mapped<std::size_t>(chosen, [&](std::size_t one) { return all.firstRun(one); });
    std::vector<std::string> differing = all.axes();
    std::vector<std::string> shared = all.axes();
    std::erase_if(differing, [&](const std::string& axis) {
        return std::ranges::all_of(firstRuns, [&](std::size_t run) {
            return comparison.field(run, axis) == comparison.field(firstRuns[0], axis);
        });
    });
    std::erase_if(shared, [&](const std::string& axis) { return contains(differing, axis); });

    SideBySide page{.startsWithBaseline = all.baselineOf(chosen[0]) == chosen[0], .offers = offersBeside(all, chosen)};
    const std::vector<std::string> metrics = keyMetrics(all, chosen, answer);
    const StyleBook styles(comparison);
    for (const std::size_t one : chosen) {
        const std::span<const std::size_t> runs = all.runsOf(one);
        const std::string title = titleOf(comparison, runs[0], firstRuns, differing);
        page.columns.push_back({.runs = {runs.begin(), runs.end()},
                                .label = title.empty() ? all.label(one) : title,
                                .selector = all.selectorOf(one),
                                .style = styles.ofRun(runs[0]),
                                .notes = notesOfRun(comparison.runs()[runs[0]]),
                                .whole = {.numbers = mapped<KeyNumber>(metrics, [&](const std::string& metric) {
                                              return keyNumberOf(all, one, chosen[0], metric);
                                          })}});
    }
    std::vector<std::string> sentences;
    for (const std::string& axis : shared) {
        if (const Value value = comparison.field(firstRuns[0], axis);
            !value.isMissing() && comparison.isAxisOf(firstRuns[0], axis)) {
            sentences.push_back(
                fmt::format("{}: {}.", comparison.info(axis).label, spokenValue(comparison, axis, value)));
            std::ranges::move(movesAlong(all, chosen, axis), std::back_inserter(page.moves));
        }
    }
    const Assignment* answered = findAssignment(comparison.experiment().study.answer, "case");
    if (answered != nullptr && contains(shared, "case") &&
        comparison.field(firstRuns[0], "case") != Value(answered->text)) {
        sentences.push_back(fmt::format("The answer above is of the case “{}”.", answered->text));
    }
    sentences.push_back(otherDifferences(comparison, firstRuns, differing));
    if (const std::size_t seeds = page.columns[0].runs.size(); seeds > 1) {
        sentences.push_back(fmt::format("Means of {} seeds, with 95% intervals.", seeds));
    }
    std::erase(sentences, "");
    page.caption = joined(sentences, " ");
    return page;
}

} // namespace accelscope
