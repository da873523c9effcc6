#include "core/plot/selection.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/compare/designs.h"
#include "core/compare/field_reader.h"
#include "core/plot/styles.h"
#include "core/plot/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace accelscope::plot {
namespace {

bool isNumeric(const Comparison& comparison, const std::vector<std::size_t>& runs, const std::string& axis)
{
    FieldReader field(comparison, axis);
    return std::ranges::any_of(runs, [&](std::size_t run) { return field(run).isNumber(); });
}

/// Empty if none of the axes holds a number.
std::string lastNumeric(const Comparison& comparison, const std::vector<std::size_t>& runs, const Names& axes)
{
    const auto found = std::find_if(axes.rbegin(), axes.rend(),
                                    [&](const std::string& axis) { return isNumeric(comparison, runs, axis); });
    return found == axes.rend() ? "" : *found;
}

/// Whether every run sweeps this axis, and no two cases share a value of it. Then naming the case adds nothing.
bool tellsCase(const Comparison& comparison, const std::vector<std::size_t>& runs, const std::string& axis)
{
    std::map<Value, std::size_t> cases;
    return axis != "case" && comparison.experiment().cases.size() > 1 &&
           std::ranges::all_of(runs, [&](std::size_t run) {
               const std::size_t own = comparison.runs()[run].caseIndex;
               const Value value = comparison.field(run, axis);
               return comparison.isAxisOf(run, axis) && value.isText() &&
                      cases.emplace(value, own).first->second == own;
           });
}

/// Counts the points that these runs fall on, if the formulas and the axes place them.
std::size_t countPlaces(const Comparison& comparison, const std::vector<std::size_t>& runs,
                        const std::vector<Expression>& formulas, const Names& axes)
{
    FieldReaders field(comparison);
    std::set<Key> places;
    for (const std::size_t run : runs) {
        Key key;
        for (const Expression& formula : formulas) {
            key.push_back(formula.evaluate([&](const std::string& name) { return field(run, name); }));
        }
        for (const std::string& axis : axes) {
            key.push_back(field(run, axis));
        }
        places.insert(std::move(key));
    }
    return places.size();
}

/// Lists the fields that a formula reads, and in place of a derived metric, those that it reads in turn.
Names fieldsBehind(const Comparison& comparison, const Expression& formula)
{
    Names fields = formula.fields();
    const Assignments& derived = comparison.experiment().study.derived;
    for (const Assignment& one : std::views::reverse(derived)) {
        if (std::erase(fields, one.name) > 0) {
            const Names more = Expression(one.text, comparison.fieldNames()).fields();
            fields.insert(fields.end(), more.begin(), more.end());
        }
    }
    return fields;
}

/// If x is a metric that would leave each series one point, the line runs along the last swept number.
void joinLonePoints(const Comparison& comparison, const Figure& figure, const std::vector<std::size_t>& runs,
                    Names& spare)
{
    const std::string numeric = lastNumeric(comparison, runs, spare);
    if (numeric.empty() || contains(comparison.axes(), figure.x)) {
        return;
    }
    const std::vector x{Expression(figure.x, comparison.fieldNames())};
    const Names all = varyingAxes(comparison, runs);
    Names others = all;
    std::erase(others, numeric);
    const bool readsAxis = std::ranges::any_of(fieldsBehind(comparison, x[0]),
                                               [&](const std::string& name) { return contains(all, name); });
    if (!readsAxis && countPlaces(comparison, runs, x, others) == countPlaces(comparison, runs, x, all)) {
        std::erase(spare, numeric);
    }
}

void chooseDefaultX(const Comparison& comparison, const Figure& figure, const std::vector<std::size_t>& runs,
                    Names& spare, Roles& roles)
{
    const std::string leading = StyleBook(comparison).leadingAxis();
    if (figure.kind == FigureKind::Bar || figure.kind == FigureKind::Stacked) {
        roles.x = spare;
        if (figure.kind == FigureKind::Bar && figure.series.empty() && spare.size() > 1) {
            std::erase(roles.x, leading); // it becomes the series
        }
        std::erase_if(spare, [&](const std::string& axis) { return contains(roles.x, axis); });
        return;
    }
    const std::string numeric = lastNumeric(comparison, runs, spare);
    if (numeric.empty()) {
        throw NothingToDraw("it needs an x, or a number that is swept");
    }
    roles.x = {numeric};
    std::erase(spare, numeric);
}

/// Null unless the runs are a search's.
const Design* bestDesignAmong(const Comparison& comparison, std::vector<std::size_t> runs)
{
    auto ranked = comparison.designs() != nullptr ? comparison.designs()->ranked() : std::vector<const Design*>();
    std::ranges::sort(runs);
    std::ranges::stable_partition(ranked, &Design::isChosen);
    const auto found = std::ranges::find_if(
        ranked, [&](const Design* design) { return std::ranges::binary_search(runs, design->firstRun); });
    return found == ranked.end() ? nullptr : *found;
}

} // namespace

std::size_t KeyList::indexOf(const Key& key)
{
    const auto [found, isNew] = m_indexes.try_emplace(key, m_keys.size());
    if (isNew) {
        m_keys.push_back(key);
    }
    return found->second;
}

Renamer::Renamer(const Figure& figure)
{
    for (const std::string& rule : figure.rename) {
        const Assignment one = parseAssignment(rule);
        m_names[one.name] = one.text;
    }
}

void Renamer::operator()(std::string& label) const
{
    if (const auto found = m_names.find(label); found != m_names.end()) {
        label = found->second;
    }
}

bool isTableColumn(const Comparison& comparison, const std::string& table, const std::string& name)
{
    const TableDeclaration* declared = comparison.findTable(table);
    return declared != nullptr && findBy(declared->columns, name, &Metric::name) != nullptr;
}

std::vector<std::size_t> selectRuns(const Comparison& comparison, const Figure& figure)
{
    std::optional<Expression> filter;
    if (!figure.filter.empty()) {
        filter.emplace(figure.filter, fieldsOffered(comparison, figure.table));
        if (std::ranges::any_of(filter->fields(),
                                [&](const auto& name) { return isTableColumn(comparison, figure.table, name); })) {
            filter.reset();
        }
    }
    std::vector<std::size_t> runs;
    FieldReaders field(comparison);
    const Value caseName = figure.caseName;
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        // Imported numbers join the figures of every case, unless they have a column that names one.
        const Run& one = comparison.runs()[run];
        const bool joinsAll = one.simulator == externalSimulator && !one.parameters.has("case");
        if ((figure.caseName.empty() || joinsAll || field(run, "case") == caseName) &&
            (!filter || filter->holds([&](const std::string& name) { return field(run, name); }))) {
            runs.push_back(run);
        }
    }
    return runs;
}

Names varyingAxes(const Comparison& comparison, const std::vector<std::size_t>& runs)
{
    Names axes = comparison.axes();
    std::erase_if(axes, [&](const std::string& axis) {
        std::optional<Value> first;
        FieldReader field(comparison, axis);
        for (const std::size_t run : runs) {
            if (const Value& value = field(run); !value.isMissing() && comparison.isAxisOf(run, axis)) {
                if (!first) {
                    first = value;
                } else if (*first != value) {
                    return false;
                }
            }
        }
        return true;
    });
    if (std::ranges::any_of(axes, [&](const std::string& axis) { return tellsCase(comparison, runs, axis); })) {
        std::erase(axes, "case");
    }
    return axes;
}

Names spareAxes(const Comparison& comparison, const Figure& figure, const std::vector<std::size_t>& runs, Names used)
{
    const Names known = fieldsOffered(comparison, figure.table);
    Names telling = varyingAxes(comparison, runs); // those that still tell runs apart
    for (const std::string& text : figure.over) {
        for (const std::string& name : Expression(text, known).fields()) {
            std::erase(telling, name);
        }
    }
    // A formula such as rows*cols may give different runs one value, so it replaces an axis only if no runs then meet.
    const bool mayMeet =
        figure.aggregate != Aggregate::Mean || (figure.kind == FigureKind::Scatter && figure.table.empty());
    std::vector<Expression> formulas;
    Names read;
    std::erase(used, "");
    for (const std::string& text : used) {
        if (!contains(known, text) || findAssignment(comparison.experiment().study.derived, text) != nullptr) {
            const Names fields = fieldsBehind(comparison, formulas.emplace_back(text, known));
            read.insert(read.end(), fields.begin(), fields.end());
        }
    }
    std::ranges::reverse(read);
    for (const std::string& axis : read) {
        Names others = telling;
        if (std::erase(others, axis) > 0 && (mayMeet || countPlaces(comparison, runs, formulas, others) ==
                                                            countPlaces(comparison, runs, formulas, telling))) {
            telling = std::move(others);
        }
    }
    std::erase_if(telling, [&](const std::string& axis) { return contains(used, axis); });
    return telling;
}

std::vector<std::size_t> runsLike(const Comparison& comparison, std::vector<std::size_t> runs,
                                  const std::vector<std::size_t>& shown, Names axes)
{
    std::erase_if(axes, [&](const std::string& axis) { return comparison.isReplicate(axis); });
    // Shown runs of different cases may sweep different axes, and are matched on their own.
    std::map<Names, std::set<Key>> wanted;
    for (const std::size_t run : shown) {
        Names swept = axes;
        std::erase_if(swept, [&](const std::string& axis) {
            return !comparison.isAxisOf(run, axis) || comparison.field(run, axis).isMissing();
        });
        wanted[swept].insert(comparison.fields(run, swept));
    }
    std::erase_if(runs, [&](std::size_t run) {
        return std::ranges::none_of(
            wanted, [&](const auto& group) { return group.second.contains(comparison.fields(run, group.first)); });
    });
    return runs;
}

Roles assignRoles(const Comparison& comparison, const Figure& figure, const std::vector<std::size_t>& runs)
{
    Roles roles{.x = {figure.x}, .values = figure.y, .series = figure.series, .panels = {figure.panels}};
    std::erase(roles.x, "");
    std::erase(roles.panels, "");
    Names used = figure.series;
    used.insert(used.end(), {figure.x, figure.panels, figure.along});
    used.push_back(figure.kind == FigureKind::HeatMap ? figure.y.front() : "");
    Names spare = spareAxes(comparison, figure, runs, used);
    std::ranges::copy_if(spare, std::back_inserter(roles.replicates),
                         [&](const std::string& axis) { return comparison.isReplicate(axis); });
    std::erase_if(spare, [&](const std::string& axis) { return contains(roles.replicates, axis); });
    if (roles.x.empty()) {
        chooseDefaultX(comparison, figure, runs, spare, roles);
    } else if (figure.kind == FigureKind::Line && figure.table.empty() && figure.along.empty()) {
        joinLonePoints(comparison, figure, runs, spare);
    }

    Names* home = &roles.series;
    if (figure.kind == FigureKind::HeatMap) {
        roles.values = {figure.z};
        roles.series = {figure.y.front()};
        home = &roles.panels;
    } else if (figure.kind == FigureKind::Stacked) {
        home = isTableColumn(comparison, figure.table, figure.x) ? &roles.panels : &roles.x;
    } else if (figure.kind == FigureKind::Scatter && figure.table.empty()) {
        std::erase_if(spare, [&](const std::string& axis) { return isNumeric(comparison, runs, axis); });
    }
    home->insert(home->end(), spare.begin(), spare.end());
    return roles;
}

std::vector<std::size_t> fewRuns(const PlotInput& input, Plot& plot)
{
    const Comparison& comparison = input.comparison;
    std::vector<std::size_t> few = input.runs;
    std::erase_if(few, [&](std::size_t run) { return comparison.runs()[run].status == Status::Infeasible; });
    const std::size_t offered = few.size();
    if (offered <= mostRunsShown) {
        return few;
    }
    const std::vector<std::size_t>& wanted = input.focus.runs.empty() ? few : input.focus.runs;
    if (const Design* best = wanted.size() > mostRunsShown ? bestDesignAmong(comparison, wanted) : nullptr) {
        few = {best->firstRun};
    } else if (input.focus.runs.empty()) {
        const std::size_t middle = few[offered / 2];
        Names fixed = varyingAxes(comparison, few);
        const std::string leading = StyleBook(comparison).leadingAxis();
        std::erase(fixed, contains(fixed, leading) || fixed.empty() ? leading : fixed.back());
        std::erase_if(few, [&](std::size_t run) {
            return std::ranges::any_of(fixed, [&](const std::string& axis) {
                const Value own = comparison.field(run, axis);
                const Value wanted = comparison.field(middle, axis);
                return !own.isMissing() && !wanted.isMissing() && own != wanted;
            });
        });
    } else {
        few = input.focus.runs;
        std::erase_if(few, [&](std::size_t run) { return run >= comparison.runs().size(); });
    }
    few.resize(std::min(few.size(), mostRunsShown));
    plot.followsFocus = plot.isSample = true;
    plot.notes.push_back(fmt::format("Shows {} of {} runs.", few.size(), offered));
    return few;
}

std::string keyLabel(const Comparison& comparison, const std::string& table, const Names& fields, const Key& key,
                     bool standalone)
{
    Names parts;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        parts.push_back(valueInWords(comparison, table, fields[index], key[index], standalone));
    }
    std::erase(parts, "");
    return joined(parts, standalone ? ", " : " / "); // Bare numbers have commas of their own.
}

} // namespace accelscope::plot
