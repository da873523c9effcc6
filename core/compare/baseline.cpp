#include "core/compare/baseline.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/alternatives.h"
#include "core/compare/field_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace accelscope {
namespace {

/// Selected runs of one case that have the same open axes, ready to be looked up by any subset of those axes.
class Candidates {
public:
    Candidates(const Comparison& comparison, std::size_t caseIndex, std::vector<std::string> axes)
        : m_comparison(&comparison), m_caseIndex(caseIndex), m_axes(std::move(axes))
    {
    }

    [[nodiscard]] std::size_t caseIndex() const { return m_caseIndex; }
    [[nodiscard]] const std::vector<std::string>& axes() const { return m_axes; }
    void add(std::size_t run) { m_runs.push_back(run); }

    /// Finds the baselines of runs that have the same parameter names.
    class Lookup {
    public:
        Lookup(Candidates& group, const Record& parameters) : m_runs(&group.m_comparison->runs())
        {
            std::ranges::copy_if(group.m_axes, std::back_inserter(m_shared),
                                 [&](const std::string& axis) { return parameters.has(axis); });
            m_lacking = group.m_axes.size() - m_shared.size();
            m_byKey = &group.m_indexes[m_shared];
            if (m_byKey->empty()) {
                m_byKey->reserve(group.m_runs.size());
                for (const std::size_t candidate : group.m_runs) {
                    m_byKey->emplace(keyOf(candidate), candidate);
                }
            }
        }

        [[nodiscard]] std::size_t lackingAxes() const { return m_lacking; }

        [[nodiscard]] std::optional<std::size_t> match(std::size_t run)
        {
            const auto found = m_byKey->find(keyOf(run));
            return found == m_byKey->end() ? std::nullopt : std::optional(found->second);
        }

    private:
        std::string keyOf(std::size_t run)
        {
            const Record& parameters = (*m_runs)[run].parameters;
            if (parameters.names() != m_names) {
                m_names = parameters.names();
                m_places.clear();
                std::ranges::transform(m_shared, std::back_inserter(m_places),
                                       [&](const std::string& axis) { return parameters.indexOf(axis); });
            }
            std::string key;
            for (const std::size_t place : m_places) {
                parameters.valueAt(place).appendTo(key);
                key += '\0';
            }
            return key;
        }

        const std::vector<Run>* m_runs;
        std::vector<std::string> m_shared;
        std::size_t m_lacking = 0;
        std::unordered_map<std::string, std::size_t>* m_byKey = nullptr;
        Record::Names m_names;
        std::vector<std::size_t> m_places; ///< of the shared axes, among those names
    };

private:
    const Comparison* m_comparison;
    std::size_t m_caseIndex;
    std::vector<std::string> m_axes;
    std::vector<std::size_t> m_runs;
    std::map<std::vector<std::string>, std::unordered_map<std::string, std::size_t>> m_indexes;
};

/// Whether two runs are sure to have the same case and parameter names, and so look for a baseline in the same way.
bool areAlike(const Run& a, const Run& b)
{
    return a.caseIndex == b.caseIndex && a.parameters.names() == b.parameters.names() &&
           (a.simulator != externalSimulator || a.parameters["case"] == b.parameters["case"]);
}

/// A run is held to its own case if that has selected runs. Otherwise the group that lacks the fewest axes serves.
std::vector<Candidates::Lookup> lookupsFor(const Comparison& comparison, std::size_t run,
                                           std::vector<Candidates>& groups)
{
    const Run& one = comparison.runs()[run];
    const Value caseName = comparison.field(run, "case");
    const auto isOwn = [&](const Candidates& group) {
        return group.caseIndex() == one.caseIndex || caseName == comparison.experiment().cases[group.caseIndex()].name;
    };
    const bool hasOwn = std::ranges::any_of(groups, isOwn);
    std::vector<Candidates::Lookup> lookups;
    for (Candidates& group : groups) {
        if (!hasOwn || isOwn(group)) {
            lookups.emplace_back(group, one.parameters);
        }
    }
    std::ranges::stable_sort(lookups, {}, &Candidates::Lookup::lackingAxes);
    return lookups;
}

std::vector<std::size_t> selectedRuns(const Comparison& comparison, const std::vector<Term>& selector)
{
    std::vector<std::size_t> runs(comparison.runs().size());
    std::iota(runs.begin(), runs.end(), 0);
    for (const Term& term : selector) {
        FieldReader field(comparison, term.name);
        const Value wanted = term.value;
        std::erase_if(runs, [&](std::size_t run) {
            const Value& value = field(run);
            const bool isFile = comparison.runs()[run].inputs.has(term.name);
            return !matchesValue(value, wanted) && !(isFile && inputName(value.toString()) == inputName(term.value));
        });
    }
    return runs;
}

/// The index of the group for a selected run, which is added if it is new.
std::size_t groupFor(const Comparison& comparison, const Run& run, const std::vector<Term>& selector,
                     std::vector<Candidates>& groups)
{
    std::vector<std::string> open = comparison.experiment().cases[run.caseIndex].axes;
    // A ratio between different networks means nothing, even if only the other case varies them.
    if (std::ranges::count(comparison.axes(), "workload") > std::ranges::count(open, "workload")) {
        open.emplace_back("workload");
    }
    std::erase_if(open, [&](const std::string& axis) {
        const auto fixesIt = [&](const Term& term) { return term.name == axis || term.name == "run"; };
        return !run.parameters.has(axis) || std::ranges::any_of(selector, fixesIt);
    });
    const auto group = std::ranges::find_if(
        groups, [&](const Candidates& known) { return known.caseIndex() == run.caseIndex && known.axes() == open; });
    const auto index = static_cast<std::size_t>(group - groups.begin());
    if (index == groups.size()) {
        groups.emplace_back(comparison, run.caseIndex, std::move(open));
    }
    return index;
}

Value firstValueOn(const Comparison& comparison, const std::string& axis)
{
    Value value;
    for (std::size_t run = 0; run < comparison.runs().size() && value.isMissing(); ++run) {
        value = comparison.field(run, axis);
    }
    return value;
}

/// Selects the first feasible run's hardware and method, whatever the workload.
std::string firstDesign(const Comparison& comparison)
{
    const std::vector<Run>& runs = comparison.runs();
    const auto first = std::ranges::find_if(runs, [](const Run& run) { return run.status != Status::Infeasible; });
    std::vector<std::string> terms;
    for (const std::string& axis : comparison.axes()) {
        if (first != runs.end() && first->parameters.has(axis) && !isWorkloadAxis(comparison, axis) &&
            !isSeedAxis(comparison, axis)) {
            terms.push_back(equalityTerm(axis, first->parameters[axis].toString()));
        }
    }
    return joined(terms, " ");
}

} // namespace

Baselines selectBaselines(const Comparison& comparison, const std::string& selector)
{
    if (selector.empty() || selector == "none") {
        return {};
    }
    const std::vector<Term> terms = parseTerms(selector);
    for (const Term& term : terms) {
        if (term.relation != "=") {
            throw InputError::inParameter(
                "baseline", fmt::format("{} is not a selector such as policy=padding, or none", inQuotes(selector)));
        }
        if (!contains(comparison.fieldNames(), term.name)) {
            throw InputError::inParameter("baseline", unknownWord("parameter", term.name, comparison.parameterNames()));
        }
    }
    Baselines baselines{.ofRun = matchBaselines(comparison, terms)};
    const auto matched = std::ranges::find_if(baselines.ofRun, [](auto run) { return run.has_value(); });
    std::vector<std::string> words;
    for (std::size_t index = 0; matched != baselines.ofRun.end() && index < terms.size(); ++index) {
        words.push_back(comparison.standaloneLabel(terms[index].name, comparison.field(**matched, terms[index].name)));
    }
    baselines.label = joined(words, ", ");
    return baselines;
}

std::string defaultBaseline(const Comparison& comparison)
{
    // One network is the baseline of another only if a figure needs a baseline, and nothing else varies.
    const bool isNeeded = std::ranges::any_of(comparison.experiment().study.figures,
                                              [](const Figure& figure) { return figure.normalize != Normalize::None; });
    bool variesWork = false;
    std::string ofWork;
    for (const std::string& axis : comparison.axes()) {
        const Value value = axis == "case" ? Value() : firstValueOn(comparison, axis);
        if (value.isMissing() || value.isNumber()) {
            continue;
        }
        if (!isWorkloadAxis(comparison, axis)) {
            return equalityTerm(axis, value.toString());
        }
        variesWork = true;
        if (ofWork.empty() && (isNeeded || (axis != "workload" && axis != "network"))) {
            ofWork = equalityTerm(axis, value.toString());
        }
    }
    if (const std::vector<CaseSummary>& cases = comparison.experiment().cases; cases.size() > 1) {
        return equalityTerm("case", cases.front().name);
    }
    const std::string design = variesWork ? firstDesign(comparison) : "";
    return design.empty() ? ofWork : design;
}

std::vector<std::optional<std::size_t>> matchBaselines(const Comparison& comparison, const std::vector<Term>& selector)
{
    const std::vector<Run>& runs = comparison.runs();
    std::vector<std::optional<std::size_t>> baselines(runs.size());
    const Run* last = nullptr;
    const auto isOfNewKind = [&](std::size_t run) {
        const Run* before = std::exchange(last, &runs[run]);
        return before == nullptr || !areAlike(*before, runs[run]);
    };

    std::vector<Candidates> groups;
    std::size_t group = 0;
    for (const std::size_t run : selectedRuns(comparison, selector)) {
        if (isOfNewKind(run)) {
            group = groupFor(comparison, runs[run], selector, groups);
        }
        groups[group].add(run);
        baselines[run] = run;
    }

    last = nullptr;
    std::vector<Candidates::Lookup> lookups;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        if (!baselines[run] && isOfNewKind(run)) {
            lookups = lookupsFor(comparison, run, groups);
        }
        for (auto lookup = lookups.begin(); !baselines[run] && lookup != lookups.end(); ++lookup) {
            baselines[run] = lookup->match(run);
        }
    }
    return baselines;
}

} // namespace accelscope
