#include "core/compare/answer/evidence.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/baseline.h"
#include "core/compare/phrases.h"
#include "core/model/declarations.h"

#include <fmt/core.h>

#include <map>

namespace accelscope::answering {
namespace {

Names fieldsFor(const Comparison& comparison, const Question& question)
{
    const TableDeclaration* table = comparison.findTable(question.table);
    return concatenated({table != nullptr ? declaredNames(table->columns) : Names(), comparison.fieldNames()});
}

/// "10 to 20 ms" for "10 ms" and "20 ms".
std::string spanOf(const std::string& low, const std::string& high)
{
    const std::size_t space = low.find(' ');
    const bool isSameUnit = space != std::string::npos && high.ends_with(low.substr(space));
    return low == high ? low : (isSameUnit ? low.substr(0, space) : low) + " to " + high;
}

} // namespace

void checkQuestion(const Comparison& comparison, const Question& question)
{
    if (!question.table.empty() && comparison.findTable(question.table) == nullptr) {
        throw InputError(unknownWord("table", question.table, comparison.tableNames()));
    }
    if (!question.table.empty() && (question.metrics.empty() || question.isRelative)) {
        throw InputError("an answer from a table needs a metric, and cannot be relative");
    }
    const auto cases = mapped<std::string>(comparison.experiment().cases, &CaseSummary::name);
    if (!question.caseName.empty() && !contains(cases, question.caseName)) {
        throw InputError(unknownWord("case", question.caseName, cases));
    }
    const Names known = fieldsFor(comparison, question);
    Names named = concatenated({question.metrics, question.compare, question.given, Names{question.forEach},
                                mapped<std::string>(parseTerms(question.against), &Term::name)});
    for (const std::string& text : {question.name, question.lead, question.says}) {
        static_cast<void>(filledIn(text, [&](const std::string& name) {
            const bool isOwn = (name == "name" && text != question.name) || name == "limit";
            return named.emplace_back(isOwn ? "" : name);
        }));
    }
    for (const std::string& name : named) {
        if (!name.empty() && !contains(known, name)) {
            throw InputError(unknownWord("field", name, known));
        }
    }
    for (const std::string& condition : {question.filter, question.limit}) {
        if (!condition.empty()) {
            static_cast<void>(Expression(condition, known));
        }
    }
}

Names rankedHeadlines(const Comparison& comparison)
{
    Names metrics = comparison.headlineMetrics();
    const bool hasLatency = contains(metrics, "latency_ms");
    std::erase_if(metrics, [&](const std::string& name) {
        return comparison.info(name).better == Better::Neither ||
               (hasLatency && (name == "cycles" || name == "total_cycles"));
    });
    return metrics;
}

std::string spokenLimit(const Comparison& comparison, const Question& question, bool boundOnly)
{
    static const std::map<std::string, std::string> words{
        {"<", "under"}, {"<=", "at most"}, {">", "over"}, {">=", "at least"}};
    if (question.limit.empty()) {
        return {};
    }
    const std::vector<Expression::Node> nodes = Expression(question.limit, fieldsFor(comparison, question)).nodes();
    if (nodes.size() != 3 || nodes[0].operation != Expression::Operation::Field || !nodes[1].constant.isNumber() ||
        !words.contains(nodes[2].name)) {
        return question.limit;
    }
    const std::string bound = spokenValue(comparison, nodes[0].name, nodes[1].constant, question.table);
    return boundOnly ? bound
                     : fmt::format("{} {} {}", midSentence(comparison.info(nodes[0].name, question.table).label),
                                   words.at(nodes[2].name), bound);
}

Evidence::Evidence(const Comparison& comparison, const Question& question, const TableSource& tables)
    : m_comparison(comparison), m_question(question), m_seedAxis(seedAxisOf(comparison))
{
    const Names known = fieldsFor(comparison, question);
    for (const auto& [text, condition] :
         {std::pair(&question.filter, &m_filter), std::pair(&question.limit, &m_limit)}) {
        if (!text->empty()) {
            condition->emplace(*text, known);
        }
    }
    if (const TableDeclaration* table = comparison.findTable(question.table)) {
        m_keyColumns = declaredNames(table->columns);
        m_keyColumns.resize(std::min(m_keyColumns.size(), table->keyColumns));
    }
    chooseBaselines();
    const Alternatives alternatives(comparison);
    m_axes = alternatives.axes();
    std::ranges::for_each(m_keyColumns, [&](const std::string& column) { addUnique(m_axes, column); });
    for (std::size_t index = 0; index < alternatives.size(); ++index) {
        if (!question.caseName.empty() && comparison.field(alternatives.firstRun(index), "case") != question.caseName) {
            continue;
        }
        Finding finding;
        for (const std::size_t run : alternatives.runsOf(index)) {
            if (comparison.runs()[run].status == Status::Infeasible) {
                m_infeasible.push_back(run);
            } else if (question.table.empty() && passes({run})) {
                finding.push_back({run});
            }
        }
        if (!finding.empty()) {
            m_findings.push_back(std::move(finding));
        } else if (!question.table.empty()) {
            addRows(alternatives.runsOf(index), tables);
        }
    }
}

void Evidence::chooseBaselines()
{
    const std::vector<Term> terms =
        parseTerms(m_question.against.empty() ? m_comparison.baselineSelector() : m_question.against);
    if (!m_question.against.empty()) {
        m_baselines = matchBaselines(m_comparison, terms);
    }
    for (std::size_t run = 0; run < m_comparison.runs().size() && m_baselineLabel.empty(); ++run) {
        if (baselineOf(run) == run) {
            m_baselineLabel = described({{run}}, mapped<std::string>(terms, &Term::name));
        }
    }
}

void Evidence::addRows(std::span<const std::size_t> runs, const TableSource& tables)
{
    std::map<std::vector<Value>, std::size_t> byKey;
    for (const std::size_t run : runs) {
        const Table* table = m_results.emplace_back(tables(m_comparison.runs()[run]))->findTable(m_question.table);
        for (std::size_t row = 0; table != nullptr && row < table->rowCount(); ++row) {
            if (const Sample sample{run, table, row}; passes(sample)) {
                auto key = mapped<Value>(m_keyColumns, [&](const std::string& name) { return valueOf(sample, name); });
                const std::size_t index = byKey.try_emplace(std::move(key), m_findings.size()).first->second;
                m_findings.resize(std::max(m_findings.size(), index + 1));
                m_findings[index].push_back(sample);
            }
        }
    }
}

bool Evidence::passes(const Sample& sample) const
{
    return !m_filter || m_filter->holds([&](const std::string& name) { return valueOf(sample, name); });
}

bool Evidence::isRelative(const std::string& field) const
{
    return m_question.isRelative && contains(m_question.metrics, field);
}

bool Evidence::isHigherBetter() const
{
    return (m_question.goal == Better::Neither ? info(metric()).better : m_question.goal) != Better::Lower;
}

Findings Evidence::having(const std::string& field) const
{
    Findings findings;
    for (const Finding& finding : m_findings) {
        const bool isTheBaseline = isRelative(field) && baselineOf(finding[0].run) == finding[0].run;
        if (!isTheBaseline && !estimate(finding, field).empty()) {
            findings.push_back(&finding);
        }
    }
    return findings;
}

Names Evidence::varying(const Findings& findings, const Names& less) const
{
    Names axes = m_axes;
    std::erase_if(axes, [&](const std::string& axis) {
        Value first;
        return contains(less, axis) || std::ranges::none_of(findings, [&](const Finding* finding) {
                   const Value value = valueOf(finding->front(), axis);
                   first = first.isMissing() ? value : first;
                   return !value.isMissing() && value != first;
               });
    });
    return axes;
}

std::vector<Findings> Evidence::groupedBy(const Findings& findings, const Names& fields) const
{
    std::vector<Findings> groups;
    std::map<std::vector<Value>, std::size_t> byKey;
    for (const Finding* finding : findings) {
        auto key = mapped<Value>(fields, [&](const std::string& name) { return valueOf(finding->front(), name); });
        const std::size_t index = byKey.try_emplace(std::move(key), groups.size()).first->second;
        groups.resize(std::max(groups.size(), index + 1));
        groups[index].push_back(finding);
    }
    return groups;
}

Value Evidence::valueOf(const Sample& sample, const std::string& field) const
{
    const std::optional<std::size_t> column = sample.table != nullptr ? sample.table->findColumn(field) : std::nullopt;
    return column ? sample.table->at(sample.row, *column) : m_comparison.field(sample.run, field);
}

std::optional<std::size_t> Evidence::baselineOf(std::size_t run) const
{
    if (!m_question.table.empty()) {
        return std::nullopt;
    }
    return m_baselines.empty() ? m_comparison.baselineOf(run) : m_baselines[run];
}

Estimate Evidence::estimate(const Finding& finding, const std::string& field) const
{
    Estimate estimate;
    for (const Sample& sample : finding) {
        Value value = valueOf(sample, field);
        if (isRelative(field) && value.isNumber()) {
            const std::optional<std::size_t> baseline = baselineOf(sample.run);
            const Value base = baseline ? m_comparison.field(*baseline, field) : Value();
            value = base.isNumber() ? Value(value.number() / base.number()) : Value();
        }
        if (value.isNumber()) {
            estimate.values.push_back(value.number());
            estimate.seeds.push_back(m_seedAxis.empty() ? Value() : m_comparison.field(sample.run, m_seedAxis));
        }
    }
    return estimate;
}

Estimate Evidence::ofBaseline(const Finding& finding, const std::string& field) const
{
    Finding baseline;
    for (const Sample& sample : finding) {
        if (const std::optional<std::size_t> run = baselineOf(sample.run);
            run && run != sample.run && findBy(baseline, *run, &Sample::run) == nullptr) {
            baseline.push_back({*run});
        }
    }
    return m_question.isRelative ? Estimate() : estimate(baseline, field);
}

bool Evidence::isWithinLimit(const Finding& finding) const
{
    return !m_limit || m_limit->holds([&](const std::string& name) {
        const Estimate numbers = estimate(finding, name);
        return numbers.empty() ? valueOf(finding.front(), name) : Value(numbers.mean());
    });
}

std::string Evidence::renamed(const std::string& word) const
{
    for (const Figure& figure : m_comparison.experiment().study.figures) {
        for (const std::string& rule : figure.table == m_question.table ? figure.rename : Names()) {
            if (rule.starts_with(word + "=")) {
                return rule.substr(word.size() + 1);
            }
        }
    }
    return word;
}

std::string Evidence::spoken(const Findings& findings, const std::string& field, bool asRatio) const
{
    std::vector<double> means;
    Names words;
    for (const Finding* finding : findings) {
        if (const Estimate numbers = estimate(*finding, field); !numbers.empty()) {
            means.push_back(numbers.mean());
        } else if (const Value value = valueOf(finding->front(), field); !value.isMissing() && words.size() < 4) {
            addUnique(words, renamed(spokenValue(m_comparison, field, value, m_question.table)));
        }
    }
    if (means.empty()) {
        return words.empty() ? "unknown" : (words.size() < 4 ? spokenList(words) : countOf(findings, field));
    }
    const auto say = [&](double number) {
        return asRatio || isRelative(field) ? spokenRatio(number)
                                            : spokenValue(m_comparison, field, number, m_question.table);
    };
    return spanOf(say(std::ranges::min(means)), say(std::ranges::max(means)));
}

std::string Evidence::described(const Finding& finding, const Names& fields) const
{
    Names words;
    Names settings;
    for (const std::string& field : fields) {
        if (const Value value = valueOf(finding.front(), field); !value.isMissing() && value != "") {
            const std::string setting = spokenSetting(m_comparison, field, value, m_question.table);
            (equalIgnoringCase(setting, m_comparison.valueLabel(field, value)) ? words : settings)
                .push_back(renamed(setting));
        }
    }
    const Names parts = concatenated({words, settings});
    if (words.empty() || parts.size() == 1) {
        return parts.empty() ? "the one alternative" : spokenList(parts);
    }
    return parts[0] + " with " + spokenList({parts.begin() + 1, parts.end()});
}

std::string Evidence::nameOf(const Finding& finding) const
{
    return m_question.name.empty() ? described(finding, m_question.compare) : filled(m_question.name, {&finding});
}

std::string Evidence::countOf(const Findings& findings, const std::string& field) const
{
    const std::size_t count = groupedBy(findings, {field}).size();
    const std::string label = midSentence(info(field).label);
    const bool isNoun = valueOf(findings.front()->front(), field).isText() && !label.ends_with('s');
    return isNoun ? counted(count, label) : counted(count, "value") + " of " + label;
}

std::string Evidence::filled(const std::string& text, const Findings& findings) const
{
    // Both ends of a range get the sign that follows the field.
    return filledIn(replacedAll(text, "}×", "×}"), [&](const std::string& field) {
        if (field.ends_with("×")) {
            return spoken(findings, replacedAll(field, "×", ""), true);
        }
        if (field == "limit") {
            return spokenLimit(m_comparison, m_question, true);
        }
        return field == "name" && text != m_question.name ? nameOf(*findings.front()) : spoken(findings, field);
    });
}

} // namespace accelscope::answering
