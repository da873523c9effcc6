#include "core/compare/answer/answer.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/answer/search_answer.h"
#include "core/compare/answer/sentences.h"
#include "core/compare/explain/trials.h"
#include "core/compare/phrases.h"
#include "core/model/declarations.h"

#include <fmt/core.h>

namespace accelscope {
namespace answering {
namespace {

using Form = Question::Form;

/// Designs are compared within each workload, unless only the workload varies.
Names defaultAxes(const Evidence& evidence, const Findings& findings)
{
    const Names varying = evidence.varying(findings, {evidence.question().forEach});
    Names axes = varying;
    std::erase_if(axes, [&](const std::string& axis) { return isWorkloadAxis(evidence.comparison(), axis); });
    return axes.empty() ? varying : axes;
}

/// Whether some alternative is a twentieth above another under the same conditions.
bool tellsApart(const Evidence& evidence, const std::string& metric)
{
    const Findings findings = evidence.having(metric);
    const Names compared =
        evidence.question().compare.empty() ? defaultAxes(evidence, findings) : evidence.question().compare;
    return std::ranges::any_of(
        evidence.groupedBy(findings, evidence.varying(findings, compared)), [&](const Findings& group) {
            const auto [low, high] = std::ranges::minmax(mapped<double>(
                group, [&](const Finding* finding) { return evidence.estimate(*finding, metric).mean(); }));
            return high > 1.05 * low;
        });
}

/// Headline metrics. The first that every alternative has, and that tells them apart, decides.
Names defaultMetrics(const Evidence& evidence)
{
    constexpr std::size_t most = 3;
    constexpr std::size_t mostWeighed = 64; // an imported table may have thousands, and a run's are found by a scan
    std::vector<std::pair<std::size_t, std::string>> counts;
    const Names ranked = rankedHeadlines(evidence.comparison());
    Names weighed = ranked.empty() ? evidence.comparison().headlineMetrics() : ranked;
    weighed.resize(std::min(weighed.size(), mostWeighed));
    for (const std::string& metric : weighed) {
        counts.emplace_back(evidence.having(metric).size(), metric);
    }
    std::ranges::stable_sort(counts, std::greater(), [](const auto& one) { return one.first; });
    std::erase_if(counts, [widest = counts.empty() ? 0 : counts[0].first](const auto& one) {
        return one.first < widest || widest == 0;
    });
    auto metrics = mapped<std::string>(counts, [](const auto& one) { return one.second; });
    const auto telling =
        std::ranges::find_if(metrics, [&](const std::string& metric) { return tellsApart(evidence, metric); });
    if (telling != metrics.end()) {
        std::rotate(metrics.begin(), telling, telling + 1);
    }
    metrics.resize(std::min(metrics.size(), most));
    return metrics;
}

/// Whether the metric only rises or only falls along the one axis that is compared, so that its ends tell the story.
bool isMonotonic(const Evidence& evidence, const Findings& findings)
{
    const Names& axes = evidence.question().compare;
    return axes.size() == 1 &&
           std::ranges::all_of(
               evidence.groupedBy(findings, evidence.varying(findings, axes)), [&](const Findings& line) {
                   std::vector<std::pair<double, double>> points;
                   for (const Finding* finding : line) {
                       const Value place = evidence.valueOf(finding->front(), axes[0]);
                       if (!place.isNumber()) {
                           return false;
                       }
                       points.emplace_back(place.number(), evidence.estimate(*finding, evidence.metric()).mean());
                   }
                   std::ranges::sort(points);
                   const auto height = [](const auto& point) { return point.second; };
                   return std::ranges::is_sorted(points, {}, height) ||
                          std::ranges::is_sorted(points, std::greater(), height);
               });
}

Form defaultForm(const Evidence& evidence, const Findings& findings)
{
    const Question& question = evidence.question();
    if (question.goal != Better::Neither || !question.limit.empty() || !question.says.empty()) {
        return Form::Best;
    }
    if (isMonotonic(evidence, findings)) {
        return Form::Change;
    }
    const auto isWork = [&](const std::string& axis) { return isWorkloadAxis(evidence.comparison(), axis); };
    return evidence.info(evidence.metric()).better == Better::Neither || std::ranges::all_of(question.compare, isWork)
               ? Form::Each
               : Form::Best;
}

/// The settings in view that all findings share, apart from those that the question's own words give.
std::string sharedSettings(const Evidence& evidence, const Findings& findings)
{
    constexpr std::size_t most = 5;
    const Comparison& comparison = evidence.comparison();
    const Question& question = evidence.question();
    const Study& study = comparison.experiment().study;
    const Case* own = findBy(study.cases, question.caseName, &Case::name);
    Names settings;
    for (const std::string& name : question.given.empty() ? comparison.parameterNames() : question.given) {
        const Parameter* parameter = comparison.findParameter(name);
        const Value value = comparison.field(findings[0]->front().run, name);
        if (parameter == nullptr || parameter->isReplicate || value.isMissing() || settings.size() == most ||
            (question.lead + question.says + question.name).find("{" + name + "}") != std::string::npos) {
            continue;
        }
        const bool isSet = findAssignment(study.parameters, name) != nullptr ||
                           (own != nullptr && findAssignment(own->parameters, name) != nullptr);
        const bool isChief = parameter->kind == ParameterKind::Choice || parameter->kind == ParameterKind::File;
        const auto shares = [&](const Finding* finding) {
            return comparison.field(finding->front().run, name) == value;
        };
        const bool isInView = parameter->group.empty() && (isSet || (isChief && parameter->topic != Topic::Method));
        if ((isInView || !question.given.empty()) && std::ranges::all_of(findings, shares)) {
            settings.push_back(fmt::format("{}: {}", comparison.info(name).label,
                                           value.isText() ? comparison.valueLabel(name, value)
                                                          : spokenValue(comparison, name, value)));
        }
    }
    return settings.empty() ? "" : joined(settings, ". ") + ".";
}

/// Their number, and the first sentence of the first one's reason.
std::string infeasibleInWords(const Evidence& evidence)
{
    const std::vector<std::size_t>& runs = evidence.infeasibleRuns();
    if (runs.empty()) {
        return {};
    }
    const std::string reason = evidence.comparison().runs()[runs.front()].reason + ". ";
    const std::string first = reason.substr(0, std::min(reason.find(". "), reason.find(".. ")));
    const char* lead = runs.size() == 1 ? ": " : ". The first: ";
    return fmt::format("{} {} infeasible{}{}.", counted(runs.size(), "run"), runs.size() == 1 ? "is" : "are",
                       first.empty() ? "" : lead, first);
}

std::string conditionsOf(const Evidence& evidence, const Findings& findings, const std::string& ofForm)
{
    const std::size_t seeds = std::ranges::max(mapped<std::size_t>(findings, &Finding::size));
    const Question& question = evidence.question();
    const bool isFilterUnsaid = !question.filter.empty() && question.table.empty() && question.lead.empty();
    Names parts{ofForm, isFilterUnsaid ? fmt::format("It counts only the runs with {}.", question.filter) : "",
                question.table.empty() ? sharedSettings(evidence, findings) : "",
                seeds > 1 ? fmt::format("Means of {} seeds.", seeds) : "", infeasibleInWords(evidence)};
    std::erase(parts, "");
    return joined(parts, " ");
}

Answer inItsForm(const Evidence& evidence, const Findings& findings)
{
    const Question& question = evidence.question();
    if (findings.size() == 1 && question.says.empty() && question.limit.empty()) {
        return sayAlone(evidence, findings);
    }
    switch (question.form) {
    case Form::Change:
        return sayChange(evidence, findings);
    case Form::Each:
        return sayEach(evidence, findings);
    case Form::Range:
        return findings.size() == 1 ? Answer() : sayRange(evidence, findings);
    default:
        return sayBest(evidence, findings);
    }
}

/// The sentence is empty if the runs hold nothing that the question asks about.
Answer answerTo(Question question, const Comparison& comparison, const TableSource& tables)
{
    checkQuestion(comparison, question);
    const Evidence evidence(comparison, question, tables);
    if (question.metrics.empty()) {
        question.metrics = defaultMetrics(evidence);
    }
    const Findings findings = question.metrics.empty() ? Findings() : evidence.having(evidence.metric());
    if (findings.empty()) {
        return {};
    }
    if (question.compare.empty()) {
        question.compare = defaultAxes(evidence, findings);
    } else if (question.form == Form::Best && question.limit.empty() &&
               evidence.groupedBy(findings, question.compare).size() == 1 && findings.size() > 1) {
        return {}; // an edit has left nothing to rank
    }
    // A setting that only some alternatives have cannot be a condition that all of them meet under.
    for (const std::string& axis :
         question.form == Form::Change ? Names() : evidence.varying(findings, question.compare)) {
        if (std::ranges::any_of(findings,
                                [&](const Finding* one) { return evidence.valueOf(one->front(), axis).isMissing(); })) {
            question.compare.push_back(axis);
        }
    }
    const bool isDefaultForm = question.form == Form::Default;
    question.form = isDefaultForm ? defaultForm(evidence, findings) : question.form;
    Answer answer = inItsForm(evidence, findings);
    if (answer.sentence.empty() && isDefaultForm) {
        answer = sayEach(evidence, findings);
    }
    if (!answer.sentence.empty()) {
        answer.sentence = capitalised(answer.sentence) + ".";
        answer.conditions = conditionsOf(evidence, findings, answer.conditions);
        answer.metrics = question.table.empty() ? question.metrics : Names();
    }
    return answer;
}

Question usualQuestion(const Comparison& comparison)
{
    Question question;
    if (comparison.runs().size() == 1 && comparison.descriptors().size() == 1) {
        question.says = comparison.descriptors().front()->answerOfOneRun;
        question.form = question.says.empty() ? Form::Default : Form::Each;
    }
    return question;
}

std::string withoutNumbers(const Comparison& comparison)
{
    const std::vector<Run>& runs = comparison.runs();
    if (std::ranges::any_of(runs, [](const Run& run) { return run.status != Status::Infeasible; })) {
        return "These runs have no metric to compare.";
    }
    const std::string& reason = runs[0].reason;
    return fmt::format("{}: {}{}", runs.size() == 1 ? "It is infeasible" : "Every run is infeasible, the first because",
                       reason, reason.ends_with('.') ? "" : ".");
}

} // namespace
} // namespace answering

Answer answerOf(const Comparison& comparison, const TableSource& tables)
{
    if (comparison.runs().empty()) {
        return {};
    }
    Answer answer;
    std::string problem;
    try {
        if (comparison.designs() != nullptr) {
            answer = answering::answerOfSearch(comparison);
        } else if (const Assignments& keys = comparison.experiment().study.answer; !keys.empty()) {
            const Question question = readQuestion(keys);
            answer = question.isOfTrials() ? explaining::answerOfTrials(comparison, question)
                                           : answering::answerTo(question, comparison, tables);
        }
    } catch (const InputError& error) {
        problem = fmt::format("the study's answer does not apply: {}", error.what());
    }
    if (answer.sentence.empty()) {
        answer = answering::answerTo(answering::usualQuestion(comparison), comparison, tables);
    }
    if (answer.sentence.empty()) {
        answer.sentence = answering::withoutNumbers(comparison);
    }
    answer.problem = problem;
    return answer;
}

} // namespace accelscope
