#include "core/compare/baseline.h"

#include <algorithm>
#include <unordered_map>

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

    std::optional<std::size_t> match(std::size_t run)
    {
        std::vector<bool> shared;
        for (const std::string& axis : m_axes) {
            shared.push_back(m_comparison->runs()[run].parameters.has(axis));
        }
        auto& byKey = m_indexes[shared];
        if (byKey.empty()) {
            for (const std::size_t candidate : m_runs) {
                byKey.emplace(keyOf(candidate, shared), candidate);
            }
        }
        const auto found = byKey.find(keyOf(run, shared));
        return found == byKey.end() ? std::nullopt : std::optional(found->second);
    }

private:
    [[nodiscard]] std::string keyOf(std::size_t run, const std::vector<bool>& shared) const
    {
        std::string key;
        for (std::size_t index = 0; index < m_axes.size(); ++index) {
            key += shared[index] ? m_comparison->runs()[run].parameters[m_axes[index]].toString() + '\0' : "";
        }
        return key;
    }

    const Comparison* m_comparison;
    std::size_t m_caseIndex;
    std::vector<std::string> m_axes;
    std::vector<std::size_t> m_runs;
    std::map<std::vector<bool>, std::unordered_map<std::string, std::size_t>> m_indexes;
};

/// A run is held to its own case if that has selected runs. Otherwise the group that lacks the fewest axes serves.
std::optional<std::size_t> bestMatch(const Comparison& comparison, std::size_t run, std::vector<Candidates>& groups)
{
    const Value caseName = comparison.field(run, "case");
    const auto isOwn = [&](const Candidates& group) {
        return group.caseIndex() == comparison.runs()[run].caseIndex ||
               caseName == comparison.experiment().cases[group.caseIndex()].name;
    };
    const bool hasOwn = std::any_of(groups.begin(), groups.end(), isOwn);
    std::optional<std::size_t> best;
    std::ptrdiff_t fewest = 0;
    for (Candidates& group : groups) {
        const std::optional<std::size_t> match = !hasOwn || isOwn(group) ? group.match(run) : std::nullopt;
        const std::ptrdiff_t lacking =
            std::count_if(group.axes().begin(), group.axes().end(),
                          [&](const std::string& axis) { return !comparison.runs()[run].parameters.has(axis); });
        if (match && (!best || lacking < fewest)) {
            best = match;
            fewest = lacking;
        }
    }
    return best;
}

bool isSelected(const Comparison& comparison, std::size_t run, const std::vector<Term>& selector)
{
    return std::all_of(selector.begin(), selector.end(), [&](const Term& term) {
        const Value value = comparison.field(run, term.name);
        const bool isFile = comparison.runs()[run].inputs.has(term.name);
        return matchesValue(value, term.value) || (isFile && inputName(value.toString()) == inputName(term.value));
    });
}

} // namespace

std::vector<std::optional<std::size_t>> matchBaselines(const Comparison& comparison, const std::vector<Term>& selector)
{
    const std::vector<Run>& runs = comparison.runs();
    std::vector<std::optional<std::size_t>> baselines(runs.size());
    std::vector<Candidates> groups;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        if (!isSelected(comparison, run, selector)) {
            continue;
        }
        const std::size_t caseIndex = runs[run].caseIndex;
        std::vector<std::string> open = comparison.experiment().cases[caseIndex].axes;
        // A ratio between different networks means nothing, even if only the other case varies them.
        if (std::count(comparison.axes().begin(), comparison.axes().end(), "workload") >
            std::count(open.begin(), open.end(), "workload")) {
            open.emplace_back("workload");
        }
        std::erase_if(open, [&](const std::string& axis) {
            const auto fixesIt = [&](const Term& term) { return term.name == axis || term.name == "run"; };
            return !runs[run].parameters.has(axis) || std::any_of(selector.begin(), selector.end(), fixesIt);
        });
        auto group = std::find_if(groups.begin(), groups.end(), [&](const Candidates& known) {
            return known.caseIndex() == caseIndex && known.axes() == open;
        });
        if (group == groups.end()) {
            group = groups.insert(group, Candidates(comparison, caseIndex, std::move(open)));
        }
        group->add(run);
        baselines[run] = run;
    }
    for (std::size_t run = 0; run < runs.size(); ++run) {
        if (!baselines[run]) {
            baselines[run] = bestMatch(comparison, run, groups);
        }
    }
    return baselines;
}

} // namespace accelscope
