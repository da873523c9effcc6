#include "core/compare/answer/running_answer.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/answer/sentences.h"
#include "core/compare/field_reader.h"
#include "core/compare/phrases.h"

#include <fmt/core.h>

#include <map>

namespace accelscope {
namespace {

/// The study's question, if single runs can be ranked by it.
Question questionOfSingleRuns(const Comparison& part)
{
    try {
        Question question = readQuestion(part.experiment().study.answer);
        answering::checkQuestion(part, question);
        return question.table.empty() && !question.isRelative ? question : Question();
    } catch (const InputError&) {
        return {};
    }
}

std::vector<Expression> conditionsToMeet(const Comparison& part, const Question& question)
{
    std::vector<Expression> conditions;
    for (const std::string& text : {question.filter, question.limit}) {
        if (!text.empty()) {
            conditions.emplace_back(text, part.fieldNames());
        }
    }
    return conditions;
}

std::string firstWithNumbers(const Comparison& part, const std::vector<std::string>& metrics)
{
    for (const std::string& metric : metrics) {
        for (std::size_t run = 0; run < part.runs().size(); ++run) {
            if (part.field(run, metric).isNumber()) {
                return metric;
            }
        }
    }
    return {};
}

std::string leaderInWords(const Comparison& part, std::size_t run, const std::string& metric)
{
    std::vector<std::string> settings;
    for (const std::string& axis : part.axes()) {
        if (const Value value = part.field(run, axis);
            axis != "workload" && part.isAxisOf(run, axis) && !value.isMissing()) {
            settings.push_back(spokenSetting(part, axis, value));
        }
    }
    const bool isPerWorkload = contains(part.axes(), "workload");
    return fmt::format("{}{}, with {}", spokenValue(part, metric, part.field(run, metric)),
                       isPerWorkload ? " for " + part.valueLabel("workload", part.field(run, "workload")) : "",
                       spokenList(settings));
}

} // namespace

void RunningAnswer::add(const Comparison& part)
{
    m_count += part.runs().size();
    if (m_count > mostHeld) {
        m_held.runs = std::vector<Run>();
    } else {
        for (const Run& run : part.runs()) {
            m_held.runs.emplace_back(run).whole.reset();
        }
    }
    rank(part);
}

void RunningAnswer::rank(const Comparison& part)
{
    const Question question = questionOfSingleRuns(part);
    if (m_metric.empty()) {
        m_metric =
            firstWithNumbers(part, question.metrics.empty() ? answering::rankedHeadlines(part) : question.metrics);
    }
    if (m_metric.empty()) {
        return;
    }
    const FieldInfo info = part.info(m_metric);
    const bool isLowerBetter = (question.goal == Better::Neither ? info.better : question.goal) == Better::Lower;
    const std::string limit = answering::spokenLimit(part, question);
    m_superlative = spokenSuperlative(info.label, !isLowerBetter) + (limit.empty() ? "" : " with " + limit) +
                    (info.label.ends_with('s') ? " are" : " is");
    const std::vector<Expression> conditions = conditionsToMeet(part, question);
    FieldReaders field(part);
    std::map<std::size_t, std::size_t> improved; // the run that leads each workload, if it is in this part
    for (std::size_t run = 0; run < part.runs().size(); ++run) {
        const Value value = field(run, m_metric);
        const auto holds = [&](const Expression& condition) {
            return condition.holds([&](const std::string& name) { return field(run, name); });
        };
        if (!value.isNumber() || (!question.caseName.empty() && field(run, "case") != question.caseName) ||
            !std::ranges::all_of(conditions, holds)) {
            continue;
        }
        const Value workload = contains(part.axes(), "workload") ? field(run, "workload") : Value();
        const double score = isLowerBetter ? value.number() : -value.number();
        Leader* leader = findBy(m_leaders, workload, &Leader::workload);
        if (leader == nullptr && m_leaders.size() < answering::mostListed) {
            leader = &m_leaders.emplace_back(Leader{workload, std::numeric_limits<double>::infinity()});
        }
        m_hasMoreWorkloads = m_hasMoreWorkloads || leader == nullptr;
        if (leader != nullptr && score < leader->score) {
            leader->score = score;
            improved[static_cast<std::size_t>(leader - m_leaders.data())] = run;
        }
    }
    for (const auto& [index, run] : improved) {
        m_leaders[index].words = leaderInWords(part, run, m_metric);
    }
}

Answer RunningAnswer::finish(const Catalog& catalog, const TableSource& tables) &&
{
    if (m_count <= mostHeld) {
        return answerOf(Comparison(std::make_shared<const Experiment>(std::move(m_held)), catalog), tables);
    }
    const std::string runs = counted(m_count, "run");
    if (m_leaders.empty()) {
        return {.sentence = fmt::format("None of the {} has a result that the question admits.", runs)};
    }
    return {.sentence = fmt::format("Of {}, {} {}.", runs, m_superlative,
                                    joined(mapped<std::string>(m_leaders, &Leader::words), "; ")),
            .conditions = fmt::format("A sweep of more than {} is ranked by single runs.{}", counted(mostHeld, "run"),
                                      m_hasMoreWorkloads ? " Further workloads are left out." : "")};
}

} // namespace accelscope
