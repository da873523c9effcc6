#include "core/compare/comparison.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/compare/baseline.h"
#include "core/compare/designs.h"
#include "core/compare/search_figures.h"
#include "core/formats/table_writers.h"
#include "core/io/terms.h"
#include "core/io/yaml.h"
#include "core/model/designer.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

void addNamesOf(const Record& record, const Record& previous, std::vector<std::string>& names)
{
    if (record.names() != previous.names()) {
        for (std::size_t index = 0; index < record.size(); ++index) {
            addUnique(names, record.nameAt(index));
        }
    }
}

void checkDerivedCount(const Assignments& derived)
{
    if (constexpr std::size_t most = 200; derived.size() > most) {
        throw InputError::inParameter("derived", fmt::format("a study may have at most {} derived metrics", most));
    }
}

/// A derived metric is worked out afresh at each use, so a chain in which each uses the last twice would never end.
std::size_t writtenOutLength(const std::string& text, const Expression& expression,
                             const std::map<std::string, std::size_t>& earlier)
{
    std::size_t length = text.size();
    for (const std::string& field : expression.fields()) {
        length += earlier.contains(field) ? earlier.at(field) : 0;
    }
    if (constexpr std::size_t longest = 4000; length > longest) {
        throw InputError(fmt::format(
            "with the derived metrics that it uses written out, it is longer than the limit of {} characters",
            longest));
    }
    return length;
}

const Parameter* findMember(const std::vector<CaseSummary>& cases, const std::string& name)
{
    for (const CaseSummary& one : cases) {
        if (const Parameter* member = findBy(one.members, name, &Parameter::name)) {
            return member;
        }
    }
    return nullptr;
}

FieldInfo infoOf(const Metric& metric)
{
    return {metric.label.empty() ? metric.name : metric.label, metric.unit, metric.help, metric.better};
}

/// Words for a member of a family that sets a part of a design. Empty for any other name.
std::string partLabel(const Comparison& comparison, const std::string& name)
{
    for (const Descriptor* descriptor : comparison.descriptors()) {
        if (const Parameter* design = designParameter(*descriptor);
            design != nullptr && descriptor->findParameter(name) != nullptr) {
            const auto run =
                std::ranges::find_if(comparison.runs(), [&](const Run& one) { return one.parameters.has(name); });
            return design->designer->labelOf(name, run != comparison.runs().end() ? run->parameters[name] : Value());
        }
    }
    return {};
}

} // namespace

Comparison::Comparison(std::shared_ptr<const Experiment> experiment, const Catalog& catalog)
    : m_experiment(std::move(experiment))
{
    if (m_experiment->cases.size() > 1) {
        m_axes.emplace_back("case");
    }
    for (const CaseSummary& one : m_experiment->cases) {
        if (const Simulator* simulator = catalog.find(one.simulator)) {
            addUnique(m_descriptors, &simulator->descriptor());
        }
        for (const std::string& axis : one.axes) {
            addUnique(m_axes, axis);
        }
    }
    m_vocabulary = m_descriptors;
    for (std::size_t index = 0; m_descriptors.empty() && index < catalog.simulators().size(); ++index) {
        m_vocabulary.push_back(&catalog.simulators()[index]->descriptor());
    }
    gatherNames();
    if (m_experiment->study.search) {
        m_designs = std::make_shared<const Designs>(*this);
        for (const std::string& name : m_designs->fieldNames()) {
            addUnique(m_fieldNames, name);
        }
    }
    chooseBaseline();
}

void Comparison::gatherNames()
{
    for (const Descriptor* descriptor : m_descriptors) {
        for (const Parameter& parameter : descriptor->parameters) {
            if (!parameter.isFamily()) {
                addUnique(m_parameterNames, parameter.name);
            }
        }
        for (const Metric& metric : descriptor->metrics) {
            addUnique(m_metricNames, metric.name);
        }
    }
    std::vector<Case> cases = m_experiment->study.cases;
    cases.push_back({.parameters = m_experiment->study.parameters});
    for (const Case& one : cases) {
        for (const Assignment& assignment : one.parameters) {
            addUnique(m_parameterNames, assignment.name); // a family's members
        }
    }
    const Run blank;
    const Run* previous = &blank;
    for (const Run& run : runs()) {
        addNamesOf(run.parameters, previous->parameters, m_parameterNames);
        addNamesOf(run.metrics, previous->metrics, m_metricNames);
        previous = &run;
    }
    m_fieldNames = m_metricNames;
    for (const auto& names : {m_parameterNames, {"case", "simulator", "status", "run", "model_version"}, m_axes}) {
        for (const std::string& name : names) {
            addUnique(m_fieldNames, name);
        }
    }
    checkDerivedCount(m_experiment->study.derived);
    std::map<std::string, std::size_t> lengths;
    for (const Assignment& derived : m_experiment->study.derived) {
        if (contains(m_fieldNames, derived.name)) {
            throw InputError(fmt::format("the derived metric {} needs a name of its own", inQuotes(derived.name)),
                             "derived");
        }
        try {
            m_derived.emplace_back(derived.name, Expression(derived.text, m_fieldNames));
            lengths[derived.name] = writtenOutLength(derived.text, m_derived.back().second, lengths);
        } catch (const InputError& error) {
            throw InputError(fmt::format("the derived metric {}: {}", inQuotes(derived.name), error.what()), "derived");
        }
        m_metricNames.push_back(derived.name);
        m_fieldNames.push_back(derived.name);
    }
}

void Comparison::chooseBaseline()
{
    // The designs of a search rarely match on all axes but one, so they have no default baseline.
    const std::string& given = m_experiment->study.baseline;
    m_baselineSelector = given.empty() && !m_designs ? defaultBaseline(*this) : given;
    Baselines chosen = selectBaselines(*this, m_baselineSelector);
    m_baselines = std::move(chosen.ofRun);
    m_baselineLabel = std::move(chosen.label);
}

const std::vector<Figure>& Comparison::figures() const
{
    return m_experiment->study.figures.empty() ? m_experiment->defaultFigures : m_experiment->study.figures;
}

Value Comparison::field(std::size_t run, const std::string& name) const
{
    const Run& one = runs()[run];
    if (name == "case" && !one.parameters.has(name)) {
        return m_experiment->cases[one.caseIndex].name;
    }
    for (const Record* record : {&one.metrics, &one.parameters}) {
        if (const Value& value = (*record)[name]; !value.isMissing()) {
            return value;
        }
    }
    if (const auto* derived = findBy(m_derived, name, &Derived::first)) {
        return derived->second.evaluate([&](const std::string& part) { return field(run, part); });
    }
    if (name == "simulator" || name == "status") {
        return name == "status" ? Value(statusName(one.status)) : Value(one.simulator);
    }
    if (name == "run" || name == "model_version") {
        return name == "run" ? Value(run + 1) : Value(one.modelVersion);
    }
    return m_designs ? m_designs->field(run, name) : Value();
}

std::vector<Value> Comparison::fields(std::size_t run, const std::vector<std::string>& names) const
{
    return mapped<Value>(names, [&](const std::string& name) { return field(run, name); });
}

std::vector<std::string> Comparison::headlineMetrics() const
{
    std::vector<std::string> names;
    for (const std::string& name : m_metricNames) {
        bool isDeclared = false;
        bool isHeadline = false;
        for (const Descriptor* descriptor : m_descriptors) {
            const Metric* metric = descriptor->findMetric(name);
            isDeclared = isDeclared || metric != nullptr;
            isHeadline = isHeadline || (metric != nullptr && metric->isHeadline);
        }
        if (isHeadline || !isDeclared) {
            names.push_back(name);
        }
    }
    return names;
}

FieldInfo Comparison::info(const std::string& name, const std::string& table) const
{
    if (const TableDeclaration* declared = findTable(table)) {
        if (const Metric* column = findBy(declared->columns, name, &Metric::name)) {
            return infoOf(*column);
        }
    }
    for (const Descriptor* descriptor : m_vocabulary) {
        if (const Metric* metric = descriptor->findMetric(name)) {
            return infoOf(*metric);
        }
    }
    if (const Parameter* member = findMember(m_experiment->cases, name)) {
        return {member->label, member->unit, member->help};
    }
    for (const Descriptor* descriptor : m_vocabulary) {
        if (const Parameter* parameter = descriptor->findParameter(name);
            parameter != nullptr && !parameter->isFamily()) {
            return {parameter->label.empty() ? name : parameter->label, parameter->unit, parameter->help};
        }
    }
    if (std::string label = partLabel(*this, name); !label.empty()) {
        return {.label = std::move(label), .help = name};
    }
    const Assignment* derived = findAssignment(m_experiment->study.derived, name);
    if (const FieldInfo* ofSearch = m_designs && derived == nullptr ? m_designs->info(name) : nullptr) {
        return *ofSearch;
    }
    return {.label = name == "case" ? "Case" : name, .help = derived != nullptr ? derived->text : ""};
}

const Parameter* Comparison::findParameter(const std::string& name) const
{
    if (const Parameter* member = findMember(m_experiment->cases, name)) {
        return member;
    }
    for (const Descriptor* descriptor : m_descriptors) {
        if (const Parameter* parameter = descriptor->findParameter(name)) {
            return parameter;
        }
    }
    return nullptr;
}

const TableDeclaration* Comparison::findTable(const std::string& name) const
{
    for (const Descriptor* descriptor : m_descriptors) {
        if (const TableDeclaration* table = descriptor->findTable(name)) {
            return table;
        }
    }
    return nullptr;
}

std::vector<std::string> Comparison::tableNames() const
{
    std::vector<std::string> names;
    for (const Descriptor* descriptor : m_descriptors) {
        std::ranges::transform(descriptor->tables, std::back_inserter(names), &TableDeclaration::name);
    }
    return names;
}

std::string Comparison::valueLabel(const std::string& field, const Value& value) const
{
    if (value.isBoolean() && findParameter(field) != nullptr) {
        return value.boolean() ? "On" : "Off";
    }
    const Parameter* parameter = value.isText() ? findParameter(field) : nullptr;
    if (parameter == nullptr) {
        return value.isNumber() && !value.isInteger() ? readableNumber(value.number(), 6) : readableValue(value);
    }
    if (const Choice* choice = parameter->findChoice(value.text())) {
        return choice->label.empty() ? choice->name : choice->label;
    }
    return parameter->kind == ParameterKind::File ? inputName(value.text()) : readableValue(value);
}

std::string Comparison::standaloneLabel(const std::string& field, const Value& value) const
{
    const Parameter* parameter = findParameter(field);
    const bool isNumeric =
        parameter != nullptr && (parameter->kind == ParameterKind::Integer || parameter->kind == ParameterKind::Number);
    const Choice* word = isNumeric && value.isText() ? parameter->findChoice(value.text()) : nullptr;
    if (value.isMissing() || (value.isText() && !isNumeric) ||
        (word != nullptr && word->label.size() > word->name.size() + 1)) {
        return valueLabel(field, value);
    }
    const FieldInfo about = info(field);
    if (value.isBoolean()) {
        return about.label + (value.boolean() ? " on" : " off");
    }
    const bool hasUnit = value.isNumber() && !about.unit.empty() && about.unit != "share" &&
                         lowerCase(about.label).find(lowerCase(about.unit)) == std::string::npos;
    return about.label + " " + valueLabel(field, value) + (hasUnit ? " " + about.unit : "");
}

bool Comparison::isReplicate(const std::string& axis) const
{
    const Parameter* parameter = findParameter(axis);
    return parameter != nullptr && parameter->isReplicate;
}

bool Comparison::isAxisOf(std::size_t run, const std::string& name) const
{
    return name == "case" ? m_experiment->cases.size() > 1
                          : contains(m_experiment->cases[runs()[run].caseIndex].axes, name);
}

std::string Comparison::runLabel(std::size_t run) const
{
    auto parts = mapped<std::string>(m_axes, [&](const std::string& axis) {
        return isAxisOf(run, axis) ? standaloneLabel(axis, field(run, axis)) : "";
    });
    std::erase(parts, "");
    return parts.empty() ? fmt::format("Run {}", run + 1) : joined(parts, ", ");
}

std::string Comparison::selectorOf(std::size_t run) const
{
    std::vector<std::string> terms;
    for (const std::string& axis : m_axes) {
        if (const Value value = field(run, axis); isAxisOf(run, axis) && !value.isMissing()) {
            terms.push_back(equalityTerm(axis, value.toString()));
        }
    }
    return terms.empty() ? fmt::format("run={}", run + 1) : joined(terms, " ");
}

std::optional<std::size_t> Comparison::baselineOf(std::size_t run) const
{
    return m_baselines.empty() ? std::nullopt : m_baselines[run];
}

Value Comparison::ratio(std::size_t run, const std::string& metric) const
{
    const std::optional<std::size_t> baseline = baselineOf(run);
    const Value own = baseline ? field(run, metric) : Value();
    const Value base = own.isNumber() ? field(*baseline, metric) : Value();
    return base.isNumber() ? Value(own.number() / base.number()) : Value();
}

std::vector<Figure> defaultFiguresFor(const Experiment& experiment, const Catalog& catalog)
{
    const Comparison comparison(std::make_shared<const Experiment>(
                                    Experiment{.cases = experiment.cases, .runs = oneOfEachShape(experiment.runs)}),
                                catalog);
    const std::vector<const Descriptor*>& descriptors = comparison.descriptors();
    std::vector<Figure> figures;
    for (const std::string& metric : comparison.headlineMetrics()) {
        const auto declaresIt = [&](const Descriptor* descriptor) { return descriptor->findMetric(metric) != nullptr; };
        const auto importsIt = [&](const Run& run) {
            return run.simulator == externalSimulator && run.metrics.has(metric);
        };
        if (std::count_if(descriptors.begin(), descriptors.end(), declaresIt) > 1 ||
            std::ranges::any_of(comparison.runs(), importsIt)) {
            figures.push_back({.name = "all-" + metric,
                               .title = comparison.info(metric).label,
                               .kind = FigureKind::Bar,
                               .y = {metric}});
        }
    }
    std::vector<Figure> own;
    if (descriptors.size() == 1) {
        own = readFigures(parseYaml(descriptors[0]->id + " figures", descriptors[0]->figures));
    }
    if (experiment.study.search) {
        const auto plan =
            std::make_shared<const Experiment>(Experiment{.study = experiment.study, .cases = experiment.cases});
        return searchFigures(Comparison(plan, catalog), std::move(own));
    }
    figures.insert(figures.end(), own.begin(), own.end());
    return figures;
}

} // namespace accelscope
