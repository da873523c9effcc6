#include "core/compare/explain/run_pair.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/compare/alternatives.h"
#include "core/compare/designs.h"
#include "core/compare/phrases.h"
#include "core/study/question.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::explaining {
namespace {

std::vector<std::size_t> feasibleAmong(const Comparison& comparison, std::vector<std::size_t> runs)
{
    std::erase_if(runs, [&](std::size_t run) {
        return run >= comparison.runs().size() || comparison.runs()[run].status == Status::Infeasible;
    });
    return runs;
}

std::optional<std::size_t> firstFeasible(const Comparison& comparison, std::optional<std::size_t> apartFrom)
{
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        if (run != apartFrom && comparison.runs()[run].status != Status::Infeasible) {
            return run;
        }
    }
    return std::nullopt;
}

/// An answer may come from one case, and name another to look at side by side, such as that of saturation. This lists
/// the feasible runs that are shown so.
std::vector<std::size_t> shownInOtherCases(const Comparison& comparison, const Question& question)
{
    if (question.columns.empty() || question.caseName.empty()) {
        return {};
    }
    std::optional<Expression> filter;
    try {
        filter.emplace(question.columns, comparison.fieldNames());
    } catch (const InputError&) {
        return {}; // An edit of the study may have taken away a field that it names.
    }
    std::vector<std::size_t> shown;
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        if (comparison.experiment().cases[comparison.runs()[run].caseIndex].name != question.caseName &&
            filter->holds([&](const std::string& name) { return comparison.field(run, name); })) {
            shown.push_back(run);
        }
    }
    return feasibleAmong(comparison, shown);
}

std::size_t asShownInColumns(const Comparison& comparison, std::size_t winner)
{
    const Question question = readQuestion(comparison.experiment().study.answer);
    for (const std::size_t run : shownInOtherCases(comparison, question)) {
        if (!question.compare.empty() &&
            comparison.fields(run, question.compare) == comparison.fields(winner, question.compare)) {
            return run;
        }
    }
    return winner;
}

/// Of the runs that the answer names. One that names no winner still has a best by its metric.
std::optional<std::size_t> bestNamed(const Comparison& comparison, const Answer& answer)
{
    const std::vector<std::size_t> named = feasibleAmong(comparison, answer.runs);
    if (named.empty()) {
        return firstFeasible(comparison, std::nullopt);
    }
    if (!answer.ranking.empty() && comparison.designs() == nullptr && answer.problem.empty()) {
        return asShownInColumns(comparison, named.front());
    }
    if (answer.metrics.empty() || comparison.designs() != nullptr) {
        return named.front();
    }
    const double sign = comparison.info(answer.metrics.front()).better == Better::Higher ? -1 : 1;
    return std::ranges::min(named, {}, [&](std::size_t run) {
        const Value value = comparison.field(run, answer.metrics.front());
        return value.isNumber() ? sign * value.number() : HUGE_VAL;
    });
}

bool isSetFor(const Comparison& comparison, const Run& run, const std::string& name)
{
    const Experiment& experiment = comparison.experiment();
    const std::vector<Case>& cases = experiment.study.cases;
    return !experiment.cases[run.caseIndex].origin.empty() ||
           findAssignment(experiment.study.parameters, name) != nullptr ||
           (run.caseIndex < cases.size() && findAssignment(cases[run.caseIndex].parameters, name) != nullptr);
}

/// For a run that its settings would take too long to name: its place in a search, or else its number.
std::string shortName(const Comparison& comparison, std::size_t run)
{
    const Designs* designs = comparison.designs();
    const auto isOf = [&](const Design* design) {
        return design != nullptr && run >= design->firstRun && run < design->firstRun + design->runCount &&
               design->assessment.isWithinLimits();
    };
    if (designs != nullptr) {
        const bool hasFront = designs->front().size() > 1;
        const std::vector<const Design*> ranked = designs->ranked();
        const auto place = static_cast<std::size_t>(std::ranges::find_if(ranked, isOf) - ranked.begin());
        if (isOf(designs->chosen())) {
            return hasFront ? "the best balanced design" : "the best design";
        }
        if (hasFront && place == 0) {
            const FieldInfo first = comparison.info("objective_1");
            return "the design with " + spokenSuperlative(first.label, first.better == Better::Higher);
        }
        if (!hasFront && place > 0 && place < std::min<std::size_t>(ranked.size(), 3)) {
            return place == 1 ? "the second best" : "the third best";
        }
    }
    return fmt::format("run {}", run + 1);
}

} // namespace

std::optional<std::size_t> runToExplain(const Comparison& comparison, const Answer& answer,
                                        const std::vector<std::size_t>& selected)
{
    const std::vector<std::size_t> chosen = feasibleAmong(comparison, selected);
    return chosen.empty() ? bestNamed(comparison, answer) : chosen.back();
}

std::optional<RunPair> pairToExplain(const Comparison& comparison, const Answer& answer,
                                     const std::vector<std::size_t>& selected)
{
    const std::vector<std::size_t> chosen = feasibleAmong(comparison, selected);
    if (chosen.size() > 1) {
        const bool isReversed = comparison.baselineOf(chosen.front()) == chosen.back();
        return isReversed ? RunPair{chosen.back(), chosen.front()} : RunPair{chosen.front(), chosen.back()};
    }
    if (chosen.empty() && answer.ranking.empty() && answer.problem.empty()) {
        const std::vector<std::size_t> shown =
            shownInOtherCases(comparison, readQuestion(comparison.experiment().study.answer));
        if (shown.size() > 1) {
            return RunPair{shown[0], shown[1]};
        }
    }
    const std::optional<std::size_t> to = runToExplain(comparison, answer, chosen);
    if (!to) {
        return std::nullopt;
    }
    std::vector<std::size_t> others{comparison.baselineOf(*to).value_or(*to)};
    others.insert(others.end(), answer.runs.begin(), answer.runs.end());
    others.push_back(firstFeasible(comparison, to).value_or(*to));
    std::erase(others, *to);
    others = feasibleAmong(comparison, others);
    return others.empty() ? std::nullopt : std::optional(RunPair{others.front(), *to});
}

std::vector<std::size_t> numberedRuns(const Comparison& comparison, const std::vector<std::string>& numbers)
{
    const std::vector<Run>& runs = comparison.runs();
    return mapped<std::size_t>(numbers, [&](const std::string& text) {
        const std::int64_t number = parseInteger(trimmed(text)).value_or(0);
        if (number < 1 || number > std::ssize(runs)) {
            throw InputError(
                fmt::format("{} is not the number of a run. Give one from 1 to {}", inQuotes(text), runs.size()));
        }
        const auto run = static_cast<std::size_t>(number - 1);
        if (runs[run].status == Status::Infeasible) {
            throw InputError(fmt::format("run {} is infeasible, so it has no numbers: {}", number, runs[run].reason));
        }
        return run;
    });
}

RunNames namesOf(const Comparison& comparison, const std::vector<std::size_t>& runs)
{
    constexpr std::size_t mostSettings = 3;
    constexpr std::size_t longestName = 48;
    std::vector<std::vector<std::string>> own(runs.size());
    std::vector<std::string> shared;
    // A case that sweeps has its author's own name for it, which is worth saying only if the answer is of another.
    const std::size_t firstCase = comparison.runs()[runs.front()].caseIndex;
    const CaseSummary& itsCase = comparison.experiment().cases[firstCase];
    const bool isWholeCase = itsCase.axes.empty();
    for (const std::string& axis : comparison.axes()) {
        const Value first = comparison.field(runs.front(), axis);
        const bool isShared =
            std::ranges::all_of(runs, [&](std::size_t run) { return comparison.field(run, axis) == first; });
        for (std::size_t index = 0; index < runs.size(); ++index) {
            const Value value = comparison.field(runs[index], axis);
            if (value.isMissing() || !comparison.isAxisOf(runs[index], axis)) {
                continue;
            }
            if (!isShared) {
                own[index].push_back(spokenSetting(comparison, axis, value));
            } else if (!isSeedAxis(comparison, axis) && (axis != "case" || isWholeCase)) {
                addUnique(shared, spokenSetting(comparison, axis, value));
            }
        }
    }
    const bool areNumbered = std::ranges::any_of(own, [&](const std::vector<std::string>& settings) {
        return settings.empty() || settings.size() > mostSettings ||
               (settings.size() > 1 && spokenList(settings).size() > longestName);
    });
    const std::string answered = readQuestion(comparison.experiment().study.answer).caseName;
    const auto isOfFirstCase = [&](std::size_t run) { return comparison.runs()[run].caseIndex == firstCase; };
    if (!isWholeCase && !answered.empty() && answered != itsCase.name && std::ranges::all_of(runs, isOfFirstCase)) {
        shared.insert(shared.begin(), "the case “" + itsCase.name + "”");
    }
    // What two designs of a search happen to share is no condition.
    const bool isByChance = areNumbered && runs.size() > 1 && comparison.designs() != nullptr &&
                            comparison.designs()->aggregatedAxes().empty();
    RunNames named{.conditions = shared.size() <= mostSettings && !isByChance ? spokenList(shared) : ""};
    for (std::size_t index = 0; index < runs.size(); ++index) {
        named.names.push_back(areNumbered ? shortName(comparison, runs[index]) : spokenList(own[index]));
        if (areNumbered && !own[index].empty()) {
            named.key += fmt::format(" {} has {}.", capitalised(named.names.back()), spokenList(own[index]));
        }
    }
    return named;
}

std::vector<std::string> differingSettings(const Comparison& comparison, RunPair pair)
{
    const Run& from = comparison.runs()[pair.from];
    const Run& to = comparison.runs()[pair.to];
    std::vector<std::string> names;
    if (from.simulator != to.simulator || from.simulator == externalSimulator) {
        return names;
    }
    for (const std::string& name : comparison.parameterNames()) {
        if (from.parameters[name] != to.parameters[name] && from.parameters.has(name) == to.parameters.has(name) &&
            (isSetFor(comparison, from, name) || isSetFor(comparison, to, name))) {
            names.push_back(name);
        }
    }
    return names;
}

std::string spokenDifference(const FieldInfo& metric, double from, double to, const std::string& fromName,
                             const std::string& toName)
{
    const std::string subject = midSentence(metric.label) + (metric.label.ends_with('s') ? " are" : " is");
    if (from == to) {
        return fmt::format("{} the same with {} as with {}, {}", subject, toName, fromName,
                           spokenQuantity(to, metric.unit));
    }
    return fmt::format("{} {}{} {} with {} than with {}", subject, spokenQuantity(std::abs(to - from), metric.unit),
                       from > 0 && to > 0 ? " (" + spokenPercent(to / from) + ")" : "", to < from ? "lower" : "higher",
                       toName, fromName);
}

std::string signedQuantity(double value, const std::string& unit, std::optional<double> whole)
{
    if (value == 0) {
        return "0";
    }
    const ScaledUnit scaled = readableUnit(unit, whole.value_or(0) != 0 ? whole.value_or(0) : value);
    const bool isAttached = scaled.unit.empty() || scaled.unit == "%";
    return (value < 0 ? "−" : "+") + spokenQuantity(std::abs(value) * scaled.factor, "") + (isAttached ? "" : " ") +
           scaled.unit;
}

} // namespace accelscope::explaining
