#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/answer/evidence.h"
#include "core/compare/explain/run_pair.h"
#include "core/compare/explain/trials.h"
#include "core/compare/phrases.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::explaining {
namespace {

std::string percentOf(double share)
{
    return spokenPercent(1 + std::abs(share));
}

Answer saySteps(const Comparison& comparison, const std::string& metric)
{
    const std::vector<Step> steps = stepsBetween(comparison, metric, 0, comparison.runs().size() - 1);
    if (steps.empty()) {
        return {.sentence = "No step has been taken yet"};
    }
    const FieldInfo info = comparison.info(metric);
    const double from = comparison.field(0, metric).number();
    const double to = comparison.field(steps.back().run, metric).number();
    const Step& largest =
        *std::ranges::max_element(steps, {}, [](const Step& step) { return std::abs(step.difference); });
    return {.sentence =
                fmt::format("{} goes from {} to {} in {}. The largest is “{}”, with {}", info.label,
                            spokenQuantity(from, info.unit), spokenQuantity(to, info.unit),
                            counted(steps.size(), "step"), largest.name, signedQuantity(largest.difference, info.unit)),
            .runs = {steps.back().run, 0}};
}

/// The side that gains, or if none does, the one that moves the most.
const Outcome& tellingSide(const Effect& effect, Better better)
{
    const auto weight = [&](const std::optional<Outcome>& side) {
        const double amount = side ? side->amount.value_or(0) : 0;
        const bool gains = amount != 0 && better != Better::Neither && (amount > 0) == (better == Better::Higher);
        return std::pair(gains, std::abs(amount));
    };
    return std::ranges::max_element(effect.sides, {}, weight)->value();
}

std::string spokenAreaCost(const Comparison& comparison, std::size_t asSet, std::size_t varied)
{
    const Value before = comparison.field(asSet, "area_mm2");
    const Value after = comparison.field(varied, "area_mm2");
    if (!before.isNumber() || !after.isNumber() || before.number() <= 0) {
        return {};
    }
    return before == after ? ", in the same area"
                           : fmt::format(", in {} {} area", spokenPercent(after.number() / before.number()),
                                         before < after ? "more" : "less");
}

Answer sayEffects(const Comparison& comparison, const std::string& metric, Better goal)
{
    constexpr std::size_t mostNamed = 3;
    const Effects effects = effectsOn(comparison, metric);
    const FieldInfo info = comparison.info(metric);
    if (effects.all.empty() || effects.all.front().reach == 0) {
        return {.sentence = "No setting that was varied changes " + midSentence(info.label), .runs = {effects.run}};
    }
    std::vector<std::string> names;
    for (const Effect& effect : effects.all) {
        if (effect.reach > 0 && effect.isOfWork == effects.all.front().isOfWork && names.size() < mostNamed) {
            names.push_back(midSentence(comparison.info(effect.parameter).label));
        }
    }
    const std::string& parameter = effects.all.front().parameter;
    const Outcome& side = tellingSide(effects.all.front(), goal != Better::Neither ? goal : info.better);
    const double amount = side.amount.value_or(0);
    return {.sentence = fmt::format("What matters most to {} is {}: with {} it is {} {}{}", midSentence(info.label),
                                    joined(names, ", then "), spokenSetting(comparison, parameter, side.setting),
                                    percentOf(amount), amount < 0 ? "lower" : "higher",
                                    metric == "area_mm2" ? "" : spokenAreaCost(comparison, effects.run, side.run)),
            .runs = {side.run, effects.run}};
}

/// The first few, and a count of the rest.
std::vector<std::string> firstTrials(std::vector<std::string> trials, const std::string& leadOfRest)
{
    if (constexpr std::size_t mostNamed = 3; trials.size() > mostNamed) {
        const std::size_t more = trials.size() - mostNamed;
        trials.resize(mostNamed);
        trials.push_back(leadOfRest + counted(more, "other trial"));
    }
    return trials;
}

Answer saySurvival(const Comparison& comparison, const std::string& metric)
{
    const Effects leads = leadsIn(comparison, metric);
    const std::string label = midSentence(comparison.info(metric).label);
    std::vector<std::string> defeats;
    std::vector<std::string> unmet; // the trials that put every contender outside the limits
    std::optional<double> least = leads.amount;
    std::string atLeast;
    for (const Effect& effect : leads.all) {
        for (const std::optional<Outcome>& side : effect.sides) {
            if (!side) {
                continue;
            }
            const std::string trial = midSentence(comparison.info(effect.parameter).label) + " " + side->factor;
            if (side->usurper == "") {
                unmet.push_back(trial);
            } else if (side->usurper) {
                defeats.push_back(fmt::format("with {} it loses to “{}”", trial, side->usurper.value_or("")));
            } else if (side->amount && side->amount < least) {
                least = side->amount;
                atLeast = trial;
            }
        }
    }
    Answer answer{.runs = {leads.run}};
    if (!defeats.empty() || !unmet.empty()) {
        const char* verdict = defeats.empty() ? "loses to no rival, but" : "does not survive:";
        defeats = firstTrials(defeats, "it loses ");
        if (!unmet.empty()) {
            defeats.push_back(
                fmt::format("with {} none is within the limits", joined(firstTrials(unmet, "in "), " or ")));
        }
        answer.sentence = fmt::format("The winner, “{}”, {} {}", leads.name, verdict, joined(defeats, "; "));
        return answer;
    }
    answer.sentence = fmt::format("The winner, “{}”, survives every change of {}", leads.name,
                                  counted(leads.all.size(), "estimated constant"));
    if (leads.amount && least) {
        answer.sentence += fmt::format(
            ": its lead in {} is {}, and {}", label, *leads.amount == 0 ? "0" : percentOf(*leads.amount),
            atLeast.empty() ? "none of them narrows it" : "at least " + percentOf(*least) + ", with " + atLeast);
    }
    return answer;
}

} // namespace

Answer answerOfTrials(const Comparison& comparison, const Question& question)
{
    answering::checkQuestion(comparison, question);
    if (question.metrics.empty()) {
        throw InputError("an answer of that form needs a metric");
    }
    const std::string& metric = question.metrics.front();
    Answer answer;
    if (question.form == Question::Form::Steps) {
        answer = saySteps(comparison, metric);
    } else {
        answer = question.form == Question::Form::Effects ? sayEffects(comparison, metric, question.goal)
                                                          : saySurvival(comparison, metric);
    }
    answer.sentence += ".";
    answer.conditions = comparison.experiment().study.description;
    answer.metrics = {metric};
    return answer;
}

} // namespace accelscope::explaining
