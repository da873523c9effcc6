#include "app/commands/output/run_warnings.h"

#include "core/study/shard.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

std::string causeInFirstRun(const Comparison& comparison, const std::string& formula)
{
    for (const std::string& name : Expression(formula, comparison.fieldNames()).fields()) {
        if (const Value value = comparison.field(0, name); value.isText() || value.isMissing()) {
            return ": " + name + (value.isText() ? " is text, not a number" : " has none");
        }
    }
    return {};
}

} // namespace

void RunWarnings::addDerived(const Comparison& part)
{
    for (const Assignment& derived : part.experiment().study.derived) {
        if (!m_causes.contains(derived.name)) {
            m_causes[derived.name] = causeInFirstRun(part, derived.text);
        }
        std::optional<std::string>& cause = m_causes[derived.name];
        for (std::size_t run = 0; cause && run < part.runs().size(); ++run) {
            if (!part.field(run, derived.name).isMissing()) {
                cause.reset();
            }
        }
    }
}

void RunWarnings::add(const Run& run)
{
    constexpr std::size_t mostWarnings = 12;
    constexpr std::size_t mostRunsNamed = 8;
    ++m_runs;
    for (const std::string& warning : run.warnings) {
        auto entry = std::ranges::find(m_entries, warning, &Entry::text);
        if (entry == m_entries.end() && m_entries.size() == mostWarnings) {
            m_hasMore = true;
            continue;
        }
        if (entry == m_entries.end()) {
            entry = m_entries.insert(entry, {.text = warning});
        }
        if (++entry->count <= static_cast<std::int64_t>(mostRunsNamed)) {
            entry->firstRuns.push_back(m_runs);
        }
    }
}

std::vector<std::string> RunWarnings::lines() const
{
    std::vector<std::string> lines;
    for (const Entry& entry : m_entries) {
        const std::int64_t unnamed = entry.count - std::ssize(entry.firstRuns);
        lines.push_back(entry.count >= m_runs
                            ? entry.text
                            : fmt::format("run{} {}{}: {}", entry.count > 1 ? "s" : "", asRanges(entry.firstRuns),
                                          unnamed > 0 ? fmt::format(" and {} more", unnamed) : "", entry.text));
    }
    if (m_hasMore) {
        lines.emplace_back("there are more; --format json has each run's");
    }
    for (const auto& [name, cause] : m_causes) {
        if (cause) {
            lines.push_back("the derived metric " + name + " has no value in any run" + *cause);
        }
    }
    return lines;
}

} // namespace accelscope
