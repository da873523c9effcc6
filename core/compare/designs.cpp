#include "core/compare/designs.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/portable_math.h"
#include "core/base/text.h"
#include "core/compare/field_reader.h"
#include "core/compare/phrases.h"
#include "core/model/declarations.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace accelscope {
namespace {

const SearchSettings& searchOf(const Comparison& comparison)
{
    static const SearchSettings none;
    const std::optional<SearchSettings>& settings = comparison.experiment().study.search;
    return settings ? *settings : none;
}

/// A goal may not read what differs between two runs of the same point, such as their numbers.
std::vector<std::string> fieldsForGoal(const Comparison& comparison)
{
    return concatenated({comparison.metricNames(), comparison.parameterNames()});
}

bool isBetterDesign(const Design* a, const Design* b)
{
    const auto rank = [](const Assessment& one) {
        return std::tuple(std::max(one.violation(), 0.0), one.objectives, one.violation());
    };
    return rank(a->assessment) < rank(b->assessment);
}

/// Takes designs in the order of isBetterDesign.
template <typename Pointer>
std::vector<Pointer> frontOf(std::vector<Pointer> designs)
{
    const auto objectives = [](const Design* design) { return design->assessment.objectives; };
    std::erase_if(designs, [](const Design* design) { return !design->assessment.isWithinLimits(); });
    designs.erase(std::ranges::unique(designs, {}, objectives).begin(), designs.end());
    return mapped<Pointer>(paretoFront(mapped<Objectives>(designs, objectives)),
                           [&](std::size_t index) { return designs[index]; });
}

std::string standingOf(const Design& design, bool isSingle)
{
    if (design.isOnFront || design.isNearest) {
        return design.isNearest ? "Nearest" : (isSingle ? "Best" : "On the front");
    }
    if (!design.assessment.isFeasible) {
        return "Infeasible";
    }
    return design.assessment.isWithinLimits() ? "Beaten" : "Breaks a limit";
}

} // namespace

Designs::Designs(const Comparison& comparison) : m_goal(searchOf(comparison), fieldsForGoal(comparison))
{
    for (const Goal::Objective& objective : m_goal.objectives()) {
        const Parameter* parameter = comparison.findParameter(objective.text);
        if (parameter != nullptr && parameter->kind != ParameterKind::Integer &&
            parameter->kind != ParameterKind::Number) {
            throw InputError(fmt::format("the search's objective {} is not a number", inQuotes(objective.text)),
                             "search");
        }
    }
    sortAxes(comparison);
    gather(comparison);
    std::map<std::size_t, std::vector<Design*>> alternatives;
    for (Design& design : m_designs) {
        judge(comparison, design);
        if (design.assessment.isFeasible) {
            alternatives[design.alternative].push_back(&design);
        }
    }
    for (auto& alternative : alternatives) {
        markBest(std::move(alternative.second));
    }
    choose();
    declareFields(comparison);
}

void Designs::sortAxes(const Comparison& comparison)
{
    const SearchSettings& settings = searchOf(comparison);
    for (const std::string& name : concatenated({settings.over, settings.forEach})) {
        if (!contains(comparison.parameterNames(), name) && (name != "case" || contains(settings.over, name))) {
            throw InputError(fmt::format("the search's {}: {}", contains(settings.over, name) ? "over" : "for_each",
                                         unknownWord("parameter", name, comparison.parameterNames())),
                             "search");
        }
    }
    std::size_t cases = 0;
    for (const CaseSummary& one : comparison.experiment().cases) {
        if (one.origin.empty() && ++cases == 2) {
            m_alternativeAxes.insert(m_alternativeAxes.begin(), "case");
        }
        for (const std::string& axis : one.origin.empty() ? one.axes : std::vector<std::string>()) {
            const bool isAggregated = contains(settings.over, axis) || comparison.isReplicate(axis);
            addUnique(contains(settings.forEach, axis) ? m_alternativeAxes
                                                       : (isAggregated ? m_aggregatedAxes : m_searchedAxes),
                      axis);
        }
    }
}

/// A run begins another design if it differs in a setting that it shares with the design so far, or if it repeats one
/// of that design's workloads and seeds.
void Designs::gather(const Comparison& comparison)
{
    const std::vector<Run>& runs = comparison.runs();
    const std::vector<std::string> axes = concatenated({m_alternativeAxes, m_searchedAxes});
    const auto agree = [](const Value& a, const Value& b) { return a.isMissing() || b.isMissing() || a == b; };
    std::map<std::vector<Value>, std::size_t> alternatives;
    std::set<std::vector<Value>> parts;
    std::vector<Value> settings;
    FieldReaders field(comparison);
    for (std::size_t run = 0; run < runs.size() && comparison.experiment().cases[runs[run].caseIndex].origin.empty();
         ++run) {
        const auto valuesOf = [&](const std::vector<std::string>& names) {
            return mapped<Value>(names, [&](const std::string& name) { return field(run, name); });
        };
        std::vector<Value> own = valuesOf(axes);
        std::vector<Value> part = valuesOf(m_aggregatedAxes);
        if (m_designs.empty() || parts.contains(part) || !std::ranges::equal(own, settings, agree)) {
            const std::size_t alternative =
                alternatives.try_emplace(valuesOf(m_alternativeAxes), alternatives.size()).first->second;
            m_designs.push_back({.firstRun = run, .alternative = alternative});
            settings = std::move(own);
            parts.clear();
        }
        parts.insert(std::move(part));
        ++m_designs.back().runCount;
        m_ofRun.push_back(m_designs.size() - 1);
    }
}

void Designs::judge(const Comparison& comparison, Design& design) const
{
    std::vector<Expression::Fields> runs;
    for (std::size_t run = design.firstRun; run < design.firstRun + design.runCount; ++run) {
        if (comparison.runs()[run].status != Status::Ok) {
            return;
        }
        runs.emplace_back([&comparison, run](const std::string& name) { return comparison.field(run, name); });
    }
    design.assessment = m_goal.assess(runs);
    for (const Goal::Limit& limit : m_goal.limits()) {
        const auto worst =
            std::ranges::max_element(runs, {}, [&](const Expression::Fields& run) { return limit.margin(run); });
        design.limited.push_back(limit.quantity ? limit.quantity->evaluate(*worst) : Value());
    }
}

void Designs::markBest(std::vector<Design*> designs)
{
    constexpr std::size_t mostNearest = 5;
    std::ranges::stable_sort(designs, isBetterDesign);
    const std::vector<Design*> best = frontOf(designs);
    for (Design* design : best) {
        design->isOnFront = true;
    }
    for (std::size_t index = 0; best.empty() && index < std::min(designs.size(), mostNearest); ++index) {
        designs[index]->isNearest = true;
    }
}

void Designs::declareFields(const Comparison& comparison)
{
    const auto declare = [&](const std::string& name, Field field) {
        m_fieldNames.push_back(name);
        m_fields.push_back(std::move(field));
    };
    const bool isSingle = m_goal.objectives().size() == 1;
    declare("design", {{.label = "Design", .help = "Its number, in the order of the search."},
                       [](const Design& /*design*/, std::size_t number) { return number; }});
    declare("standing",
            {{.label = "Standing"}, [=](const Design& design, std::size_t) { return standingOf(design, isSingle); }});
    declare("on_front",
            {{.label = "On the front"}, [](const Design& design, std::size_t) { return design.isOnFront; }});
    declare("chosen", {{.label = "Chosen"}, [](const Design& design, std::size_t) { return design.isChosen; }});
    declare("within_limits", {{.label = "Within the limits"},
                              [](const Design& design, std::size_t) { return design.assessment.isWithinLimits(); }});
    for (std::size_t index = 0; index < m_goal.objectives().size(); ++index) {
        const Goal::Objective& objective = m_goal.objectives()[index];
        FieldInfo info = comparison.info(objective.text);
        info.better = objective.isMaximised ? Better::Higher : Better::Lower;
        declare(objectiveFields()[index],
                {info, [index, sign = objective.isMaximised ? -1 : 1](const Design& design, std::size_t) {
                     return design.assessment.isFeasible ? Value(sign * design.assessment.objectives.at(index))
                                                         : Value();
                 }});
    }
    for (std::size_t index = 0; index < m_goal.limits().size(); ++index) {
        const Goal::Limit& limit = m_goal.limits()[index];
        declare(fmt::format("limit_{}", index + 1),
                {comparison.info(limit.quantityText), [index](const Design& design, std::size_t) {
                     return index < design.limited.size() ? design.limited[index] : Value();
                 }});
        const bool isShown = findBy(m_goal.objectives(), limit.quantityText, &Goal::Objective::text) != nullptr ||
                             findBy(m_goal.limits(), limit.quantityText, &Goal::Limit::quantityText) != &limit ||
                             contains(m_searchedAxes, limit.quantityText);
        if (limit.quantity && !isShown) {
            m_limitFields.push_back(m_fieldNames.back());
        }
    }
}

std::vector<std::string> Designs::objectiveFields() const
{
    std::vector<std::string> names{"objective_1", "objective_2", "objective_3"};
    names.resize(m_goal.objectives().size());
    return names;
}

Value Designs::field(std::size_t run, const std::string& name) const
{
    const auto found = std::ranges::find(m_fieldNames, name);
    if (found == m_fieldNames.end() || run >= m_ofRun.size()) {
        return {};
    }
    return m_fields[static_cast<std::size_t>(found - m_fieldNames.begin())].read(m_designs[m_ofRun[run]],
                                                                                 m_ofRun[run] + 1);
}

const FieldInfo* Designs::info(const std::string& name) const
{
    const auto found = std::ranges::find(m_fieldNames, name);
    return found == m_fieldNames.end() ? nullptr
                                       : &m_fields[static_cast<std::size_t>(found - m_fieldNames.begin())].info;
}

std::vector<const Design*> Designs::ranked() const
{
    auto designs = mapped<const Design*>(m_designs, [](const Design& design) { return &design; });
    std::erase_if(designs, [](const Design* design) { return !design->assessment.isFeasible; });
    std::ranges::stable_sort(designs, isBetterDesign);
    return designs;
}

std::vector<const Design*> Designs::front() const
{
    return frontOf(ranked());
}

const Design* Designs::chosen() const
{
    return findBy(m_designs, true, &Design::isChosen);
}

void Designs::choose()
{
    const std::vector<const Design*> designs = ranked();
    if (designs.empty()) {
        return;
    }
    const std::vector<const Design*> best =
        designs[0]->assessment.isWithinLimits() ? frontOf(designs) : std::vector{designs[0]};
    std::vector<double> distances(best.size());
    for (std::size_t axis = 0; axis < m_goal.objectives().size(); ++axis) {
        const auto values =
            mapped<double>(best, [&](const Design* design) { return design->assessment.objectives.at(axis); });
        const auto [low, high] = std::ranges::minmax(values);
        for (std::size_t index = 0; index < best.size() && low < high; ++index) {
            const double share = low > 0 || high < 0 ? portable::log(values[index] / low) / portable::log(high / low)
                                                     : (values[index] - low) / (high - low);
            distances[index] += share * share;
        }
    }
    const Design* nearest = best[static_cast<std::size_t>(std::ranges::min_element(distances) - distances.begin())];
    m_designs[m_ofRun[nearest->firstRun]].isChosen = true;
}

std::string aggregateInWords(SearchAggregate aggregate)
{
    return std::array{"mean", "geometric mean", "worst case"}.at(static_cast<std::size_t>(aggregate));
}

std::string aggregationInWords(const Comparison& comparison)
{
    const Designs& designs = *comparison.designs();
    const auto labels = mapped<std::string>(
        designs.aggregatedAxes(), [&](const std::string& axis) { return midSentence(comparison.info(axis).label); });
    return labels.empty() ? ""
                          : fmt::format("An objective is the {} over every {}{}.",
                                        aggregateInWords(searchOf(comparison).aggregate), spokenList(labels),
                                        designs.goal().limits().empty() ? "" : ", and a limit must hold for each");
}

Table bestDesignsTable(const Comparison& comparison)
{
    constexpr std::size_t few = 5;
    const Designs& designs = *comparison.designs();
    const Goal& goal = designs.goal();
    std::vector<std::string> columns = concatenated({{"run"}, designs.alternativeAxes(), designs.searchedAxes()});
    std::vector<std::string> fields = columns;
    const auto addColumn = [&](const std::string& name, const std::string& field) {
        if (!name.empty() && !contains(columns, name)) {
            columns.push_back(name);
            fields.push_back(field);
        }
    };
    for (std::size_t index = 0; index < goal.objectives().size(); ++index) {
        addColumn(goal.objectives()[index].text, designs.objectiveFields()[index]);
    }
    for (std::size_t index = 0; index < goal.limits().size(); ++index) {
        addColumn(goal.limits()[index].quantityText, fmt::format("limit_{}", index + 1));
    }
    addColumn("standing", "standing");
    Table table("designs", columns);
    const bool showsRunnersUp = goal.objectives().size() == 1 && designs.alternativeAxes().empty();
    for (const Design* design : designs.ranked()) {
        if (design->isOnFront || design->isNearest ||
            (showsRunnersUp && table.rowCount() < few && design->assessment.isWithinLimits())) {
            table.addRow(comparison.fields(design->firstRun, fields));
        }
    }
    return table;
}

} // namespace accelscope
