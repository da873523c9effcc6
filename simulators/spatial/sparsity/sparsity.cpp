#include "simulators/spatial/sparsity/sparsity.h"

#include "core/base/checked.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

constexpr Mask operands = bit(Weights) | bit(Inputs);

bool hasFormat(const std::array<Format, tensorCount>& formats)
{
    return std::ranges::any_of(formats, [](const Format& format) { return !format.ranks.empty(); });
}

void widenBelow(Architecture& architecture, std::size_t level, double density)
{
    const FanOut fanOut = architecture.fanOut(level);
    const bool isAlongX = fanOut.x > 1 || fanOut.y == 1;
    const std::int64_t side = isAlongX ? fanOut.x : fanOut.y;
    const std::int64_t most = side * (maxInstances / architecture.arithmetic.instances);
    const std::int64_t wider = std::min(most, countBelow(static_cast<double>(side) / std::max(density, 1e-6)));
    for (std::size_t part = 0; part <= level; ++part) {
        Units& units = architecture.childOf(part);
        units.instances = units.instances / side * wider;
        units.meshX = isAlongX ? units.meshX / side * wider : units.meshX;
    }
}

} // namespace

SparseFeatures featuresFor(Saving saving, std::size_t levelCount, const Densities& densities)
{
    SparseFeatures features{.formats = std::vector<std::array<Format, tensorCount>>(levelCount), .ofMacs = saving};
    if (saving == Saving::Gating) {
        const Tensor leader = densities[Weights].share < densities[Inputs].share ? Weights : Inputs;
        features.rules = {{saving, 0, leader == Weights ? Inputs : Weights, bit(leader)}};
        return features;
    }
    features.rules = {
        {saving, 0, Weights, bit(Inputs)}, {saving, 0, Inputs, bit(Weights)}, {saving, 0, Outputs, operands}};
    for (auto& formats : features.formats) {
        for (const Tensor tensor : tensorsIn(operands)) {
            formats[tensor].ranks.resize(densities[tensor].share < 1 ? 1 : 0, {.kind = Rank::Kind::Bitmask});
        }
    }
    return features;
}

Sparsity::Sparsity(const Architecture& architecture, const Problem& problem, const Densities& densities,
                   SparseFeatures features)
    : m_architecture(architecture), m_problem(problem), m_densities(densities), m_features(std::move(features)),
      m_roomier(architecture)
{
    for (std::size_t level = 0; level < m_roomier.levels.size(); ++level) {
        if (hasFormat(m_features.formats[level]) && m_roomier.levels[level].entries > 0) {
            m_roomier.levels[level].entries = unlimitedWords;
        }
    }
    if (const std::optional<SpatialSkipping>& spatial = m_features.spatial) {
        widenBelow(m_roomier, spatial->level, densities[spatial->condition].share);
    }
}

std::int64_t Sparsity::storedWords(std::size_t level, Tensor tensor, std::int64_t values, double share) const
{
    const Level& hardware = m_architecture.levels[level];
    const std::int64_t mask = m_features.followsSparseloop() ? 0 : ceilDiv(values, hardware.wordBits);
    return std::min(hardware.wordsOf(tensor, values),
                    hardware.wordsOf(tensor, countAbove(static_cast<double>(values) * share)) + mask);
}

std::int64_t Sparsity::keptWords(std::size_t level, Mask kept, const Extents& tile) const
{
    std::int64_t words = 0;
    for (const Tensor tensor : tensorsIn(kept)) {
        const std::int64_t values = m_problem.tileWords(tensor, tile);
        words += m_features.formats[level][tensor].dropsEveryZero()
                     ? storedWords(level, tensor, values, m_densities[tensor].share)
                     : m_architecture.levels[level].wordsOf(tensor, values);
    }
    return words;
}

bool Sparsity::keepsDenseCycles() const
{
    return !m_features.followsSparseloop() && m_features.ofMacs == Saving::Gating;
}

double Sparsity::shareOf(Mask tensors) const
{
    double share = 1;
    for (const Tensor tensor : tensorsIn(tensors)) {
        share *= m_densities[tensor].share;
    }
    return share;
}

double Sparsity::leastActualMacs() const
{
    Mask conditions = m_features.ofMacs == Saving::None ? 0 : operands;
    for (const SparseRule& rule : m_features.rules) {
        conditions |= rule.conditions;
    }
    return shareOf(conditions | (m_features.spatial ? bit(m_features.spatial->condition) : 0));
}

double Sparsity::leastAccesses(std::size_t level, Tensor tensor, std::optional<std::size_t> keptBelow) const
{
    const bool hasRanks = !m_features.formats[level][tensor].ranks.empty();
    Mask thinning = 0;
    for (const SparseRule& rule : m_features.rules) {
        thinning |= rule.target == tensor && (!keptBelow || *keptBelow < rule.level) ? rule.conditions : 0;
    }
    const std::optional<SpatialSkipping>& spatial = m_features.spatial;
    thinning |= spatial && level < spatial->level ? bit(spatial->condition) : 0;
    if (hasRanks && !m_features.followsSparseloop()) { // a bit of mask goes with each value
        const Level& hardware = m_architecture.levels[level];
        const double valueBits = static_cast<double>(hardware.wordBits) * hardware.wordsInValue(tensor);
        return shareOf(thinning) * (m_densities[tensor].share + 1 / valueBits);
    }
    return shareOf(thinning | (hasRanks ? bit(tensor) : 0));
}

} // namespace accelscope::spatial
