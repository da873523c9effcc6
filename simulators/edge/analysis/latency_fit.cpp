#include "simulators/edge/analysis/latency_fit.h"

#include "core/base/collections.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/base/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <span>

namespace accelscope::edge {
namespace {

double sum(std::initializer_list<std::int64_t> counts)
{
    return sumOf<double>(counts, [](const std::int64_t count) { return static_cast<double>(count); });
}

/// The features are in the order of costColumns.
Unknowns featuresOf(const OperatorCounts& counts)
{
    return {sum({counts.convMacs, counts.pointwiseMacs}),
            sum({counts.depthwiseMacs}),
            sum({counts.denseMacs, counts.attentionMacs}),
            sum({counts.operators}),
            sum({counts.parameters}),
            sum({counts.elementwiseValues, counts.normValues, counts.reduceValues}),
            sum({counts.transcendentalValues}),
            sum({counts.layoutValues}),
            sum({counts.computeOutputs})};
}

double predictMs(const Unknowns& costsNs, const Unknowns& features)
{
    return std::inner_product(costsNs.begin(), costsNs.end(), features.begin(), 0.0) / nsPerMs;
}

/// Maps each count to the first of the counts that it shares a cost with, or `unused`.
using Sharing = std::array<std::size_t, maxUnknowns>;
constexpr std::size_t unused = maxUnknowns;

Sharing sharingOf(int features)
{
    switch (features) {
    case 1: // MACs
        return {0, 0, 0, unused, unused, unused, unused, unused, unused};
    case 2: // and values written
        return {0, 0, 0, unused, unused, 5, 5, 5, 5};
    case 3: // and operators
        return {0, 0, 0, 3, unused, 5, 5, 5, 5};
    default:
        return {0, 1, 2, 3, 4, 5, 6, 7, unused};
    }
}

/// A sample's equation. Dividing it by its latency makes the residual a relative error.
Unknowns rowOf(const Sample& sample)
{
    Unknowns row = featuresOf(*sample.counts);
    for (double& feature : row) {
        feature /= sample.latencyMs * nsPerMs;
    }
    return row;
}

/// The measurements that a fit is given.
struct TrainingSet {
    LargestEquations equations;
    std::int64_t models = 0;

    void add(const Unknowns& row)
    {
        equations.addRow(row, 1);
        ++models;
    }

    [[nodiscard]] Unknowns solve(std::int64_t families, const Unknowns& start) const
    {
        const Sharing sharing = sharingOf(featureCount(models, families));
        LargestEquations merged;
        for (std::size_t i = 0; i < maxUnknowns; ++i) {
            if (sharing[i] == unused) {
                continue;
            }
            merged.moment[sharing[i]] += equations.moment[i];
            Unknowns& sums = merged.gram[sharing[i]];
#pragma GCC unroll 9
            for (std::size_t j = 0; j < maxUnknowns; ++j) {
                if (sharing[j] != unused) {
                    sums[sharing[j]] += equations.gram[i][j];
                }
            }
        }
        constexpr double ridge = 1e-11; // counts can depend on each other, and this makes the minimum unique
        const Unknowns shared = solveNonNegative(merged, start, ridge);
        Unknowns costsNs{};
        std::ranges::transform(sharing, costsNs.begin(), [&](std::size_t at) { return at == unused ? 0 : shared[at]; });
        return costsNs;
    }
};

using Group = std::vector<std::size_t>;

/// Calls visit(group, training) for each group, with all samples but that group's. Halving the groups takes n log n
/// additions, and unlike subtracting a group from the whole it leaves no rounding where a count should be 0.
template <typename Visit>
void leaveEachOut(const std::vector<Unknowns>& rows, std::span<const Group> groups, const TrainingSet& others,
                  const Visit& visit)
{
    if (groups.size() == 1) {
        visit(groups.front(), others);
        return;
    }
    const std::array halves{groups.first(groups.size() / 2), groups.subspan(groups.size() / 2)};
    for (std::size_t side = 0; side < 2; ++side) {
        TrainingSet training = others;
        for (const Group& group : halves[1 - side]) {
            for (const std::size_t index : group) {
                training.add(rows[index]);
            }
        }
        leaveEachOut(rows, halves[side], training, visit);
    }
}

ErrorSummary summarise(const std::vector<Sample>& samples, const std::vector<LeftOut>& leftOut,
                       std::optional<double> LeftOut::* member)
{
    std::vector<double> errors;
    errors.reserve(samples.size());
    for (std::size_t index = 0; index < samples.size(); ++index) {
        if (const std::optional<double> predictedMs = leftOut[index].*member) {
            errors.push_back(std::abs(*predictedMs / samples[index].latencyMs - 1));
        }
    }
    return errors.empty() ? ErrorSummary{} : ErrorSummary{quantile(errors, 0.5), quantile(errors, 0.9)};
}

constexpr std::array<std::string_view, 7> extentNames{
    "MACs", "parameters", "operators", "values", "convolution MACs", "depthwise MACs", "dense and attention MACs"};
constexpr std::size_t firstMacClass = 4;
/// A class of MACs matters from this share of them all.
constexpr double notableShare = 0.2;

std::array<double, 7> extentsOf(const OperatorCounts& counts)
{
    const Unknowns f = featuresOf(counts);
    return {f[0] + f[1] + f[2], f[4], f[3], f[5] + f[6] + f[7] + f[8], f[0], f[1], f[2]};
}

} // namespace

void FittedRange::include(const OperatorCounts& counts)
{
    const auto extents = extentsOf(counts);
    std::ranges::transform(m_largest, extents, m_largest.begin(), std::ranges::max);
    m_fewestMacs = std::min(m_fewestMacs, extents[0]);
}

std::string FittedRange::excess(const OperatorCounts& counts) const
{
    const auto extents = extentsOf(counts);
    for (std::size_t index = 0; index < extents.size(); ++index) {
        const bool matters = index < firstMacClass || extents[index] > notableShare * extents[0];
        if (!matters || extents[index] <= 2 * m_largest[index]) {
            continue;
        }
        if (m_largest[index] == 0) {
            return fmt::format("no measured model has {}", extentNames[index]);
        }
        return fmt::format("{} times the {} of any measured model",
                           readableNumber(extents[index] / m_largest[index], 2), extentNames[index]);
    }
    return extents[0] < m_fewestMacs / 2 ? "under half the MACs of any measured model" : "";
}

double FittedRange::mostMacs(std::size_t macClass) const
{
    return m_largest[firstMacClass + macClass];
}

std::optional<UncostedMacs> LatencyFit::uncostedMacs(const OperatorCounts& counts) const
{
    constexpr double exporterMargin = 1.02; // two exports of one network may differ by this much
    const auto extents = extentsOf(counts);
    std::optional<UncostedMacs> found;
    for (std::size_t macClass = 0; firstMacClass + macClass < extents.size(); ++macClass) {
        const double macs = extents[firstMacClass + macClass];
        if (costsNs[macClass] == 0 && macs > notableShare * extents[0] && !(found && found->isBeyondMeasured)) {
            found = {extentNames[firstMacClass + macClass], macs > exporterMargin * range.mostMacs(macClass)};
        }
    }
    return found;
}

double LatencyFit::predictMs(const OperatorCounts& counts) const
{
    return edge::predictMs(costsNs, featuresOf(counts));
}

int featureCount(std::int64_t models, std::int64_t families)
{
    // Where each larger set starts to win on random subsets of ETBench's series, at the median and the 90th percentile.
    // The members of one family differ mostly in width, so they cannot tell eight costs apart.
    if (models >= 12 && families >= 4) {
        return 8;
    }
    if (models >= 4) {
        return 3;
    }
    return models >= 2 ? 2 : 1;
}

CheckedFit fitLatency(const std::vector<Sample>& samples)
{
    CheckedFit checked{.leftOut = std::vector<LeftOut>(samples.size())};
    LatencyFit& fit = checked.fit;
    TrainingSet all;
    std::vector<Unknowns> rows;
    rows.reserve(samples.size());
    std::vector<Group> models;
    std::vector<Group> families;
    std::map<std::string_view, std::size_t> familyIndex;
    std::vector<std::size_t> familyOf;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        all.add(rows.emplace_back(rowOf(samples[index])));
        fit.range.include(*samples[index].counts);
        models.push_back({index});
        const std::size_t family = familyIndex.try_emplace(samples[index].family, families.size()).first->second;
        families.resize(familyIndex.size());
        families[family].push_back(index);
        familyOf.push_back(family);
    }
    fit.models = all.models;
    fit.families = std::ssize(families);
    fit.costsNs = all.solve(fit.families, {});

    leaveEachOut(rows, models, {}, [&](const Group& group, const TrainingSet& training) {
        const Sample& sample = samples[group.front()];
        const bool isAlone = families[familyOf[group.front()]].size() == 1;
        const Unknowns costsNs = training.solve(fit.families - (isAlone ? 1 : 0), fit.costsNs);
        checked.leftOut[group.front()].modelOutMs = predictMs(costsNs, featuresOf(*sample.counts));
    });
    if (families.size() > 1) {
        leaveEachOut(rows, families, {}, [&](const Group& group, const TrainingSet& training) {
            const Unknowns costsNs = training.solve(fit.families - 1, fit.costsNs);
            for (const std::size_t index : group) {
                checked.leftOut[index].familyOutMs = predictMs(costsNs, featuresOf(*samples[index].counts));
            }
        });
    }
    fit.modelOut = summarise(samples, checked.leftOut, &LeftOut::modelOutMs);
    fit.familyOut = summarise(samples, checked.leftOut, &LeftOut::familyOutMs);
    return checked;
}

} // namespace accelscope::edge
