#include "core/compare/alternatives.h"

#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/compare/field_reader.h"
#include "core/io/terms.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace accelscope {

double Estimate::mean() const
{
    // Summing equal values could move their last bit, and a metric that no seed changes would then seem noisy.
    return std::ranges::count(values, values.front()) == std::ssize(values) ? values.front() : accelscope::mean(values);
}

double Estimate::interval() const
{
    return empty() || std::ranges::count(values, values.front()) == std::ssize(values) ? 0
                                                                                       : confidenceHalfWidth(values);
}

bool isWithinNoise(const Estimate& a, const Estimate& b)
{
    if (a.empty() || b.empty() || a.mean() == b.mean()) {
        return false;
    }
    if (a.seeds != b.seeds) {
        return std::abs(a.mean() - b.mean()) < std::sqrt(a.interval() * a.interval() + b.interval() * b.interval());
    }
    Estimate difference = a;
    std::ranges::transform(a.values, b.values, difference.values.begin(), std::minus());
    return std::abs(difference.mean()) < difference.interval();
}

bool isSeedAxis(const Comparison& comparison, const std::string& axis)
{
    return comparison.isReplicate(axis) || (axis == "seed" && comparison.findParameter(axis) == nullptr);
}

std::string seedAxisOf(const Comparison& comparison)
{
    const auto found =
        std::ranges::find_if(comparison.axes(), [&](const std::string& axis) { return isSeedAxis(comparison, axis); });
    return found == comparison.axes().end() ? "" : *found;
}

bool isWorkloadAxis(const Comparison& comparison, const std::string& axis)
{
    const Parameter* parameter = comparison.findParameter(axis);
    return axis == "workload" ||
           (parameter != nullptr && parameter->topic == Topic::Workload && !parameter->isReplicate);
}

Alternatives::Alternatives(const Comparison& comparison, Seeds seeds)
    : m_comparison(&comparison), m_axes(m_comparison->axes()),
      m_seedAxis(seeds == Seeds::Joined ? seedAxisOf(*m_comparison) : ""), m_ofRun(m_comparison->runs().size()),
      m_runs(m_ofRun.size())
{
    std::iota(m_ofRun.begin(), m_ofRun.end(), 0);
    std::size_t count = m_ofRun.size();
    if (!m_seedAxis.empty()) {
        std::erase_if(m_axes, [&](const std::string& axis) { return isSeedAxis(*m_comparison, axis); });
        FieldReaders field(*m_comparison);
        std::unordered_map<std::string, std::size_t> numbers;
        std::string key;
        for (std::size_t run = 0; run < m_ofRun.size(); ++run) {
            key = std::to_string(m_comparison->runs()[run].caseIndex);
            for (const std::string& axis : m_axes) {
                key += '\0';
                field(run, axis).appendTo(key);
            }
            m_ofRun[run] = numbers.try_emplace(key, numbers.size()).first->second;
        }
        count = numbers.size();
    }
    m_starts.resize(count + 1);
    for (const std::size_t alternative : m_ofRun) {
        ++m_starts[alternative + 1];
    }
    std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
    std::vector<std::size_t> next = m_starts;
    for (std::size_t run = 0; run < m_ofRun.size(); ++run) {
        m_runs[next[m_ofRun[run]]++] = run;
    }
}

std::span<const std::size_t> Alternatives::runsOf(std::size_t alternative) const
{
    return std::span(m_runs).subspan(m_starts[alternative], m_starts[alternative + 1] - m_starts[alternative]);
}

std::string Alternatives::label(std::size_t alternative) const
{
    const std::size_t run = firstRun(alternative);
    std::vector<std::string> parts;
    for (const std::string& axis : m_axes) {
        if (const Value value = m_comparison->field(run, axis);
            m_comparison->isAxisOf(run, axis) && !value.isMissing()) {
            parts.push_back(m_comparison->standaloneLabel(axis, value));
        }
    }
    if (parts.empty()) {
        return runsOf(alternative).size() > 1 ? "All seeds" : m_comparison->runLabel(run);
    }
    return joined(parts, ", ");
}

std::string Alternatives::selectorOf(std::size_t alternative) const
{
    const std::size_t run = firstRun(alternative);
    std::vector<std::string> terms;
    for (const std::string& axis : m_axes) {
        if (const Value value = m_comparison->field(run, axis);
            m_comparison->isAxisOf(run, axis) && !value.isMissing()) {
            terms.push_back(equalityTerm(axis, value.toString()));
        }
    }
    return terms.empty() ? m_comparison->selectorOf(run) : joined(terms, " ");
}

std::optional<std::size_t> Alternatives::baselineOf(std::size_t alternative) const
{
    for (const std::size_t run : runsOf(alternative)) {
        if (const std::optional<std::size_t> baseline = m_comparison->baselineOf(run)) {
            return m_ofRun[*baseline];
        }
    }
    return std::nullopt;
}

Estimate Alternatives::estimate(std::size_t alternative, const std::string& field) const
{
    Estimate estimate;
    FieldReader valueIn(*m_comparison, field);
    FieldReader seedOf(*m_comparison, m_seedAxis);
    for (const std::size_t run : runsOf(alternative)) {
        if (const Value& value = valueIn(run); value.isNumber()) {
            estimate.values.push_back(value.number());
            estimate.seeds.push_back(m_seedAxis.empty() ? Value() : seedOf(run));
        }
    }
    return estimate;
}

} // namespace accelscope
