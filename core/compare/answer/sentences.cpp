#include "core/compare/answer/sentences.h"

#include "core/base/collections.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/compare/phrases.h"
#include "core/io/terms.h"

#include <fmt/core.h>

namespace accelscope::answering {
namespace {

std::string quantityOf(const Evidence& evidence, const std::string& metric)
{
    return midSentence(evidence.info(metric).label);
}

/// The question's lead, or else the metric's name and this verb.
std::string leadOf(const Evidence& evidence, const Findings& findings, const std::string& verb)
{
    const Question& question = evidence.question();
    if (!question.lead.empty()) {
        return evidence.filled(question.lead, findings);
    }
    const std::string against = question.isRelative ? " against " + evidence.baselineLabel() : "";
    return evidence.info(evidence.metric()).label + against + " " + verb;
}

std::string itemOf(const Evidence& evidence, const Findings& findings)
{
    return evidence.question().says.empty()
               ? evidence.spoken(findings, evidence.metric()) + " for " + evidence.nameOf(*findings.front())
               : evidence.filled(evidence.question().says, findings);
}

std::string rangesOver(const Evidence& evidence, const Findings& findings, const Names& axes,
                       const char* what = "Ranges")
{
    const auto counts = mapped<std::string>(axes, [&](const auto& axis) { return evidence.countOf(findings, axis); });
    return axes.empty() ? "" : fmt::format("{} are over {}.", what, spokenList(counts));
}

std::string againstBaseline(const Evidence& evidence, const std::vector<Findings>& groups)
{
    Names parts;
    for (const Findings& group : groups) {
        Margins margins;
        for (const Finding* finding : group) {
            margins.add(evidence.estimate(*finding, evidence.metric()),
                        evidence.ofBaseline(*finding, evidence.metric()));
        }
        if (!margins.empty() && evidence.info(evidence.metric()).better != Better::Neither) {
            parts.push_back(fmt::format("{} has {}{}", evidence.nameOf(*group[0]),
                                        margins.of(quantityOf(evidence, evidence.metric())), margins.noise()));
        }
    }
    return parts.empty() ? "" : fmt::format("Against {}, {}.", evidence.baselineLabel(), spokenList(parts));
}

/// Two findings that differ only on one axis, and lie at its ends.
using Step = std::pair<const Finding*, const Finding*>;

/// Numbers go from the least to the greatest, and words from the baseline's, or else the first, to the last.
std::pair<Value, Value> endsOf(const Evidence& evidence, const Findings& findings, const std::string& axis)
{
    auto values = mapped<Value>(evidence.groupedBy(findings, {axis}),
                                [&](const Findings& group) { return evidence.valueOf(group[0]->front(), axis); });
    if (std::ranges::count_if(values, &Value::isNumber) > 1) {
        std::erase_if(values, [](const Value& value) { return !value.isNumber(); });
        std::sort(values.begin(), values.end());
        return {values.front(), values.back()};
    }
    std::erase(values, Value());
    for (const Term& term : parseTerms(evidence.comparison().baselineSelector())) {
        std::ranges::stable_partition(
            values, [&](const Value& value) { return term.name == axis && matchesValue(value, term.value); });
    }
    return values.size() < 2 ? std::pair<Value, Value>() : std::pair(values.front(), values.back());
}

std::vector<Step> stepsAlong(const Evidence& evidence, const Findings& findings, const std::string& axis,
                             const std::pair<Value, Value>& ends)
{
    std::vector<Step> steps;
    for (const Findings& line : evidence.groupedBy(findings, evidence.varying(findings, {axis}))) {
        const auto valueOn = [&](const Finding* finding) { return evidence.valueOf(finding->front(), axis); };
        const auto* from = findBy(line, ends.first, valueOn);
        const auto* to = findBy(line, ends.second, valueOn);
        if (from != nullptr && to != nullptr && from != to) {
            steps.emplace_back(*from, *to);
        }
    }
    return steps;
}

std::string subjectOf(const Evidence& evidence, const std::string& axis, const Step& step)
{
    if (!evidence.question().name.empty()) {
        return fmt::format("going from {} to {}", evidence.nameOf(*step.first), evidence.nameOf(*step.second));
    }
    const std::string label = quantityOf(evidence, axis);
    const Value last = evidence.valueOf(step.second->front(), axis);
    if (last.isBoolean()) {
        return fmt::format("turning {} {}", label, last.boolean() ? "on" : "off");
    }
    return fmt::format(
        "{} {} from {}", last.isNumber() ? "raising" : "changing", (label.ends_with('s') ? "" : "the ") + label,
        last.isNumber() ? evidence.spoken({step.first, step.second}, axis)
                        : evidence.spoken({step.first}, axis) + " to " + evidence.spoken({step.second}, axis));
}

/// What the steps do to each metric.
std::string effectOf(const Evidence& evidence, const std::vector<Step>& steps)
{
    if (evidence.question().isRelative) {
        const auto meanAt = [&](const Finding* Step::* end) {
            return spokenRatio(geometricMean(mapped<double>(steps, [&](const Step& step) {
                return std::max(evidence.estimate(*(step.*end), evidence.metric()).mean(), 1e-300);
            })));
        };
        return fmt::format("from {} to {}", meanAt(&Step::first), meanAt(&Step::second));
    }
    Names effects;
    for (const std::string& metric : evidence.question().metrics) {
        Margins margins;
        for (const auto& [from, to] : steps) {
            margins.add(evidence.estimate(*to, metric), evidence.estimate(*from, metric));
        }
        if (!margins.empty()) {
            effects.push_back(margins.of(quantityOf(evidence, metric)) + margins.noise());
        }
    }
    return spokenList(effects);
}

/// A clause on one axis, or nothing. The findings at its ends are added to `used`.
std::string changeAlong(const Evidence& evidence, const Findings& findings, const std::string& axis, Findings& used)
{
    const Question& question = evidence.question();
    const std::pair<Value, Value> ends = endsOf(evidence, findings, axis);
    std::vector<Findings> groups = evidence.groupedBy(findings, {question.forEach});
    if (groups.size() > mostListed) {
        groups = {findings};
    }
    Names effects;
    Step first;
    for (const Findings& group : groups) {
        const std::vector<Step> steps = stepsAlong(evidence, group, axis, ends);
        if (const std::string effect = steps.empty() ? "" : effectOf(evidence, steps); !effect.empty()) {
            first = effects.empty() ? steps[0] : first;
            effects.push_back(effect +
                              (groups.size() > 1 ? " for " + evidence.described(*group[0], {question.forEach}) : ""));
            for (const auto& [from, to] : steps) {
                used.insert(used.end(), {to, from});
            }
        }
    }
    const std::string verb =
        question.isRelative
            ? fmt::format("takes {} against {}", quantityOf(evidence, evidence.metric()), evidence.baselineLabel())
            : "gives";
    return effects.empty() ? "" : fmt::format("{} {} {}", subjectOf(evidence, axis, first), verb, spokenList(effects));
}

} // namespace

void Margins::add(const Estimate& own, const Estimate& other)
{
    if (!own.empty() && !other.empty() && own.mean() >= 0 && (other.mean() > 0 || own.mean() == other.mean())) {
        m_ratios.push_back(own.mean() == other.mean() ? 1 : own.mean() / other.mean());
        m_noisy += isWithinNoise(own, other) ? 1 : 0;
    }
}

std::string Margins::phrase(const char* more, const char* less, const char* times, const char* same) const
{
    const auto [low, high] = std::ranges::minmax(m_ratios);
    const auto span = [](const std::string& from, const std::string& to) {
        return from == to ? to : from + " to " + to;
    };
    if (low == 1 && high == 1) {
        return same;
    }
    if (high >= 2 || (low < 1 && high > 1)) {
        return span(spokenRatio(low), spokenRatio(high)) + times;
    }
    const auto [near, far] = high > 1 ? std::pair(low, high) : std::pair(high, low);
    return (near == 1 ? "as much as " + spokenPercent(far) : span(spokenPercent(near), spokenPercent(far))) +
           (high > 1 ? more : less);
}

std::string Margins::of(const std::string& quantity) const
{
    const bool isCount = quantity.ends_with('s');
    return phrase(isCount ? " more" : " higher", isCount ? " fewer" : " lower", " the", "the same") + " " + quantity;
}

std::string Margins::noise() const
{
    if (m_noisy == m_ratios.size() || m_noisy == 0) {
        return m_noisy == 0 ? "" : ", which is within the seeds' noise";
    }
    return fmt::format(", which is within the seeds' noise in {} of {} comparisons", m_noisy, m_ratios.size());
}

Answer sayChange(const Evidence& evidence, const Findings& findings)
{
    const Question& question = evidence.question();
    Names clauses;
    Findings used;
    for (const std::string& axis : question.compare) {
        clauses.push_back(changeAlong(evidence, findings, axis, used));
    }
    std::erase(clauses, "");
    if (clauses.empty()) {
        return {};
    }
    Names spread = evidence.varying(used, clauses.size() == 1 ? question.compare : Names{"case"});
    std::erase(spread, question.forEach);
    const std::string lead = question.lead.empty() ? "" : evidence.filled(question.lead, findings) + " ";
    return {.sentence = lead + joined(clauses, "; "),
            .conditions = clauses.size() > 1
                              ? "Each range is over the other settings."
                              : rangesOver(evidence, used, spread, question.isRelative ? "Geometric means" : "Ranges"),
            .runs = {used[0]->front().run, used[1]->front().run}};
}

Answer sayEach(const Evidence& evidence, const Findings& findings)
{
    const std::vector<Findings> groups = evidence.groupedBy(findings, evidence.question().compare);
    if (groups.size() > mostListed) {
        return sayRange(evidence, findings);
    }
    const auto items = mapped<std::string>(groups, [&](const Findings& group) { return itemOf(evidence, group); });
    const bool isPlural = evidence.info(evidence.metric()).label.ends_with('s');
    const std::string ranges = rangesOver(evidence, findings, evidence.varying(findings, evidence.question().compare));
    return {.sentence = leadOf(evidence, findings, isPlural ? "are" : "is") + " " + spokenList(items),
            .conditions = std::string(trimmed(againstBaseline(evidence, groups) + " " + ranges)),
            .runs = mapped<std::size_t>(groups, [](const Findings& group) { return group[0]->front().run; })};
}

Answer sayRange(const Evidence& evidence, const Findings& findings)
{
    const auto [low, high] = std::ranges::minmax(
        findings, {}, [&](const Finding* finding) { return evidence.estimate(*finding, evidence.metric()).mean(); });
    const bool isPlural = evidence.info(evidence.metric()).label.ends_with('s');
    const bool isOwnLead = evidence.question().form == Question::Form::Range || evidence.question().lead.empty();
    const std::string lead = isOwnLead ? leadOf(evidence, findings, isPlural ? "run" : "runs")
                                       : leadOf(evidence, findings, "") + " anything";
    Margins margins;
    margins.add(evidence.estimate(*high, evidence.metric()), evidence.estimate(*low, evidence.metric()));
    return {.sentence = fmt::format("{} from {} to {}{}", lead, itemOf(evidence, {low}), itemOf(evidence, {high}),
                                    margins.noise()),
            .conditions =
                fmt::format("These are the extremes of {}.", readableNumber(static_cast<double>(findings.size()))),
            .runs = {high->front().run, low->front().run}};
}

Answer sayAlone(const Evidence& evidence, const Findings& findings)
{
    Names parts;
    for (const std::string& metric : evidence.question().metrics) {
        const std::string quantity = quantityOf(evidence, metric);
        if (const Estimate estimate = evidence.estimate(*findings[0], metric); !estimate.empty()) {
            const std::string interval = spokenInterval(estimate, evidence.info(metric).unit);
            parts.push_back(quantity + (quantity.ends_with('s') ? " are " : " is ") +
                            evidence.spoken(findings, metric) + (interval.empty() ? "" : " (" + interval + ")"));
        }
    }
    return {.sentence = spokenList(parts), .runs = {findings[0]->front().run}};
}

} // namespace accelscope::answering
