#include "simulators/spatial/schedulers/exact/outer_lower_bound.h"

#include "simulators/spatial/schedulers/exact/exact.h"
#include "simulators/spatial/search/lower_bound.h"

#include <algorithm>

namespace accelscope::spatial {

OuterLowerBound::OuterLowerBound(const SearchSpace& space, std::size_t firstBuffer, std::size_t firstSpatial)
    : m_space(space), m_firstBuffer(firstBuffer), m_parallelisms(possibleParallelisms(space, firstSpatial)),
      m_simpleBound(trafficBound(space, firstBuffer))
{
    const std::vector<Level>& levels = space.architecture().levels;
    for (const Tensor tensor : allTensors) {
        Parent& parent = m_parents[tensor];
        parent.readPj = parent.updatePj = std::numeric_limits<double>::infinity();
        for (parent.level = firstBuffer;; ++parent.level) {
            const LevelConstraints& rules = space.rules(parent.level);
            if (parent.level >= firstSpatial) {
                parent.children *= static_cast<double>(space.fanOut(parent.level).total());
            }
            if (!contains(rules.mustBypass, tensor)) {
                const AccessPrices prices = levels[parent.level].leastPrices(tensor);
                parent.readPj = std::min(parent.readPj, prices.readPj);
                parent.updatePj = std::min(parent.updatePj, prices.updatePj);
            }
            if (contains(rules.mustKeep, tensor)) {
                break;
            }
            parent.isNext = parent.isNext && contains(rules.mustBypass, tensor);
        }
        parent.words = levels[parent.level].wordsInValue(tensor);
        parent.compulsory = static_cast<double>(compulsoryWords(space.problem(), tensor));
        const Traffic traffic = compulsoryTraffic(space, parent.level);
        parent.reads = traffic.reads;
        parent.writes = traffic.writes;
    }
}

bool OuterLowerBound::holds(const Extents& tile) const
{
    for (std::size_t level = m_firstBuffer; level < m_space.levelCount(); ++level) {
        if (m_space.keptWords(level, m_space.rules(level).mustKeep, tile) > m_space.capacity(level)) {
            return false;
        }
    }
    return true;
}

OuterLowerBound::TileLimits OuterLowerBound::limitsOf(const TileLattice::Tile& tile) const
{
    const Extents& rest = tile.rest;
    const std::int64_t restVolume = volume(rest);
    auto parallelism = std::ranges::upper_bound(m_parallelisms, restVolume);
    while (restVolume % *--parallelism != 0) {
    }
    TileLimits limits{
        .range = {.leastWeightShare = 1 / static_cast<double>(unusedVolume(Weights, rest)),
                  .leastOutputShare = 1 / static_cast<double>(unusedVolume(Outputs, rest)),
                  .mostReduction = static_cast<double>(std::min(*parallelism, unusedVolume(Outputs, rest)))},
        .leastTimeShare = 1 / static_cast<double>(*parallelism)};
    for (const Tensor tensor : allTensors) {
        const std::int64_t diagonal = tensor == Inputs ? std::min(rest[R], rest[P]) * std::min(rest[S], rest[Q]) : 1;
        limits.leastMulticastShare[tensor] =
            1 / std::min(m_parents[tensor].children, static_cast<double>(unusedVolume(tensor, rest) * diagonal));
    }
    return limits;
}

Performance OuterLowerBound::bound(const InnerPartial& partial, const TileLimits& limits) const
{
    const DominanceRange& range = limits.range;
    // A factor that reduces outputs in space cannot also reuse them in time, so only the better of the two counts.
    const double outputsPj = partial.avoidableEnergyPj[Outputs] * range.leastOutputShare - partial.creditPj;
    Performance bound{.cycles = std::max(m_simpleBound.cycles, partial.cycles * limits.leastTimeShare),
                      .energyPj = m_simpleBound.energyPj + partial.energyPj +
                                  partial.avoidableEnergyPj[Weights] * range.leastWeightShare +
                                  partial.avoidableEnergyPj[Inputs] * partial.leastInputShare +
                                  std::min(outputsPj, outputsPj * range.mostReduction)};

    const std::array<double, tensorCount> leastAvoidable{
        range.leastWeightShare, partial.leastInputShare * limits.leastMulticastShare[Inputs], range.leastOutputShare};
    std::array<Traffic, tensorCount> extra{};
    for (const Tensor tensor : allTensors) {
        const Parent& parent = m_parents[tensor];
        const Demand& demand = partial.demand[tensor];
        const double words =
            demand.committed * limits.leastMulticastShare[tensor] + demand.avoidable * leastAvoidable[tensor];
        const double excess = std::max(0.0, words - parent.compulsory);
        Traffic traffic{.reads = excess};
        if (tensor == Outputs) {
            const double copies = std::min(range.mostReduction,
                                           static_cast<double>(m_space.architecture().levels[parent.level].instances));
            traffic = {.reads =
                           std::max(0.0, words - parent.compulsory * (parent.isNext ? copies : range.mostReduction)),
                       .writes = excess};
        }
        bound.energyPj += traffic.reads * parent.readPj + traffic.writes * parent.updatePj;
        extra[tensor] =
            parent.isNext ? Traffic{traffic.reads * parent.words, traffic.writes * parent.words} : Traffic();
    }
    for (const Parent& parent : m_parents) {
        const Level& level = m_space.architecture().levels[parent.level];
        Traffic traffic{parent.reads, parent.writes};
        for (const Tensor tensor : allTensors) {
            traffic.reads += m_parents[tensor].level == parent.level ? extra[tensor].reads : 0;
            traffic.writes += m_parents[tensor].level == parent.level ? extra[tensor].writes : 0;
        }
        if (level.hasBandwidthLimit()) {
            bound.cycles = std::max(bound.cycles, level.transferCycles(traffic.reads, traffic.writes) /
                                                      static_cast<double>(level.instances));
        }
    }
    bound.cycles = wholeAtLeast(bound.cycles);
    return bound;
}

} // namespace accelscope::spatial
