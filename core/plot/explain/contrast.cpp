#include "core/plot/explain/contrast.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/explain/trials.h"
#include "core/compare/phrases.h"
#include "core/model/declarations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace accelscope::explaining {
namespace {

double sizeOf(const Part& part)
{
    return std::abs(part.difference);
}

/// Rounding leaves a trace in parts that are equal, and in the sum. The largest part takes it.
void settleRounding(Difference& difference)
{
    std::vector<Part>& parts = difference.parts;
    const double trace = 1e-12 * std::max(std::abs(difference.from), std::abs(difference.to));
    for (Part& part : parts) {
        part.difference = sizeOf(part) < trace ? 0 : part.difference;
    }
    std::ranges::max_element(parts, {}, sizeOf)->difference +=
        difference.to - difference.from - sumOf<double>(parts, &Part::difference);
}

std::string spokenPart(const Part& part, const Difference& difference, const std::string& unit)
{
    const bool isName = difference.split == SplitBy::Block || difference.split == SplitBy::Layer;
    return fmt::format("{} ({})", isName ? part.name : midSentence(part.name),
                       signedQuantity(part.difference, unit, difference.to - difference.from));
}

/// The largest that goes the way of the whole, and any larger one that goes against it.
std::string spokenLargest(const Difference& difference, const std::string& unit)
{
    const Part& largest = difference.parts.front();
    const auto along = std::ranges::find_if(difference.parts, [&](const Part& part) {
        return part.difference != 0 && (part.difference > 0) == (difference.to > difference.from);
    });
    if (along == difference.parts.end() || along == difference.parts.begin()) {
        return spokenPart(largest, difference, unit);
    }
    return spokenPart(*along, difference, unit) + " against " + spokenPart(largest, difference, unit);
}

} // namespace

std::string splitName(SplitBy split)
{
    return findBy(figureKeys(), "split", &FigureKey::name)->words.at(static_cast<std::size_t>(split));
}

Contrast::Contrast(const Comparison& comparison, RunPair pair, ResultSource& source)
    : m_comparison(comparison), m_pair(pair), m_from(comparison, pair.from, source), m_to(comparison, pair.to, source)
{
}

bool Contrast::hasBoth(const std::string& metric) const
{
    return m_comparison.field(m_pair.from, metric).isNumber() && m_comparison.field(m_pair.to, metric).isNumber();
}

double Contrast::spreadOf(const std::string& metric) const
{
    const double from = m_comparison.field(m_pair.from, metric).number();
    const double to = m_comparison.field(m_pair.to, metric).number();
    return from == to ? 1 : std::max(from, to) / std::min(from, to);
}

std::vector<std::string> Contrast::metrics() const
{
    std::vector<std::string> names;
    for (const AdditiveMetric& measure : m_to.measures()) {
        if (findBy(m_from.measures(), measure.metric, &AdditiveMetric::metric) != nullptr) {
            addUnique(names, measure.metric);
        }
    }
    return names;
}

std::string Contrast::metricFor(const Answer& answer) const
{
    const std::vector<std::string> additive = metrics();
    if (!answer.metrics.empty() && contains(additive, answer.metrics.front())) {
        return answer.metrics.front();
    }
    const auto firstOf = [&](CostKind kind) {
        const auto found = std::ranges::find_if(m_to.measures(), [&](const AdditiveMetric& measure) {
            return measure.kind == kind && contains(additive, measure.metric);
        });
        return found == m_to.measures().end() ? "" : found->metric;
    };
    std::string time = firstOf(CostKind::Time);
    std::string energy = firstOf(CostKind::Energy);
    if (!time.empty() && !energy.empty()) {
        const bool isOfEnergy =
            answer.metrics.empty() || m_comparison.info(answer.metrics[0]).unit.find('J') != std::string::npos;
        const bool isTimeTelling = spreadOf(time) >= spreadOf(energy) || (!isOfEnergy && spreadOf(time) > 1.01);
        return isTimeTelling ? time : energy;
    }
    for (const std::string& metric : concatenated({additive, answer.metrics, m_comparison.headlineMetrics()})) {
        if (hasBoth(metric)) {
            return metric;
        }
    }
    return {};
}

void Contrast::checkMetric(const std::string& metric)
{
    if (!contains(m_comparison.metricNames(), metric)) {
        throw InputError(unknownWord("metric", metric, m_comparison.metricNames()));
    }
    if (!hasBoth(metric)) {
        throw InputError(fmt::format("runs {} and {} do not both have {}", m_pair.from + 1, m_pair.to + 1, metric));
    }
    if (const std::vector<std::string> additive = metrics();
        !additive.empty() && !contains(additive, metric) && splits(metric).empty()) {
        throw InputError(fmt::format("{} is no sum of parts, so it can be split only by parameter. These are: {}",
                                     metric, joined(additive, ", ")));
    }
}

std::optional<Difference> Contrast::split(const std::string& metric, SplitBy by, const std::string& layer)
{
    if (by == SplitBy::Parameter) {
        return layer.empty() ? bySteps(metric) : std::nullopt;
    }
    if (by != SplitBy::Auto) {
        return byAccounts(metric, by, layer);
    }
    // Time goes to few blocks, so its causes say more.
    const AdditiveMetric* measure = findBy(m_to.measures(), metric, &AdditiveMetric::metric);
    const SplitBy first = measure != nullptr && measure->kind == CostKind::Time ? SplitBy::Cause : SplitBy::Block;
    for (const SplitBy each : {first, SplitBy::Block, SplitBy::Cause, SplitBy::Layer, SplitBy::Tensor}) {
        if (std::optional<Difference> found = byAccounts(metric, each, layer)) {
            return found;
        }
    }
    if (!layer.empty()) {
        return std::nullopt;
    }
    const double from = m_comparison.field(m_pair.from, metric).number();
    const double to = m_comparison.field(m_pair.to, metric).number();
    return Difference{SplitBy::Auto, from, to, {{wholeRun, to - from, from, to}}};
}

std::optional<Difference> Contrast::byAccounts(const std::string& metric, SplitBy by, const std::string& layer)
{
    Account::Amounts before = m_from.amounts(metric, by, layer);
    Account::Amounts after = before.empty() ? before : m_to.amounts(metric, by, layer);
    if (after.empty()) {
        return std::nullopt;
    }
    const auto valueOf = [&](std::size_t run, const Account::Amounts& amounts) {
        return layer.empty() ? m_comparison.field(run, metric).number()
                             : sumOf<double>(amounts, &Account::Amounts::value_type::second);
    };
    Difference difference{by, valueOf(m_pair.from, before), valueOf(m_pair.to, after)};
    for (const auto& part : before) {
        after.try_emplace(part.first);
    }
    // Rates differ by -(1/b - 1/a) a b, so each part of the cost has its share in that.
    const bool isRate = m_to.isRate(metric);
    for (const auto& [name, to] : after) {
        const double from = before[name];
        difference.parts.push_back(isRate ? Part{name, (from - to) * difference.from * difference.to}
                                          : Part{name, to - from, from, to});
    }
    settleRounding(difference);
    std::ranges::stable_sort(difference.parts, std::greater(), sizeOf);
    return difference;
}

std::optional<Difference> Contrast::bySteps(const std::string& metric) const
{
    if (readQuestion(m_comparison.experiment().study.answer).form != Question::Form::Steps ||
        m_pair.from >= m_pair.to) {
        return std::nullopt;
    }
    Difference difference{SplitBy::Parameter, m_comparison.field(m_pair.from, metric).number(),
                          m_comparison.field(m_pair.to, metric).number()};
    double from = difference.from;
    for (const Step& step : stepsBetween(m_comparison, metric, m_pair.from, m_pair.to)) {
        const double to = m_comparison.field(step.run, metric).number();
        difference.parts.push_back({step.name, step.difference, from, to});
        from = to;
    }
    settleRounding(difference);
    return difference;
}

std::vector<SplitBy> Contrast::splits(const std::string& metric, const std::string& layer)
{
    std::vector<SplitBy> found{SplitBy::Parameter, SplitBy::Cause, SplitBy::Block, SplitBy::Tensor, SplitBy::Layer};
    std::erase_if(found, [&](SplitBy by) { return !split(metric, by, layer); });
    return found;
}

std::vector<std::string> Contrast::layers(const std::string& metric)
{
    const AdditiveMetric* measure = findBy(m_to.measures(), metric, &AdditiveMetric::metric);
    if (measure == nullptr || measure->kind == CostKind::Area || m_to.isRate(metric)) {
        return {};
    }
    std::vector<std::string> names = m_to.layers();
    const std::vector<std::string> others = m_from.layers();
    const std::set<std::string_view> shared(others.begin(), others.end());
    std::erase_if(names, [&](const std::string& name) { return !shared.contains(name); });
    return names;
}

std::string Contrast::sentence(const std::string& metric, const std::string& layer)
{
    const std::optional<Difference> usual = split(metric, SplitBy::Auto, layer);
    if (!usual) {
        return {};
    }
    const FieldInfo info = m_comparison.info(metric);
    const RunNames named = namesOf(m_comparison, {m_pair.from, m_pair.to});
    std::string text = (named.conditions.empty() ? "" : "for " + named.conditions + ", ") +
                       (layer.empty() ? "" : "in layer " + layer + ", ") +
                       spokenDifference(info, usual->from, usual->to, named.names[0], named.names[1]);
    const std::optional<Difference> byBlock = byAccounts(metric, SplitBy::Block, layer);
    // A block has no rate of its own, so a cause says more.
    const bool isCauseEnough = m_to.isRate(metric) && usual->split == SplitBy::Cause;
    const Difference& chief = !isCauseEnough && byBlock && byBlock->parts.front().difference != 0 ? *byBlock : *usual;
    if (chief.split != SplitBy::Auto && chief.parts.front().difference != 0) {
        text +=
            (isCauseEnough ? "; the largest cause is " : "; the largest part is ") + spokenLargest(chief, info.unit);
        const std::optional<Difference> byCause =
            chief.split == SplitBy::Cause ? std::nullopt : byAccounts(metric, SplitBy::Cause, layer);
        if (byCause && !equalIgnoringCase(byCause->parts.front().name, chief.parts.front().name)) {
            text += ", and the largest cause is " + spokenLargest(*byCause, info.unit);
        }
    }
    return capitalised(text) + ".";
}

} // namespace accelscope::explaining
