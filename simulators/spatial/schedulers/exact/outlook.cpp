#include "simulators/spatial/schedulers/exact/outlook.h"

#include "simulators/spatial/schedulers/exact/goal.h"
#include "simulators/spatial/search/lower_bound.h"

#include <algorithm>

namespace accelscope::spatial {

Outlook::Outlook(const SearchSpace& space, std::size_t firstKeeper, std::size_t firstSpread)
    : m_space(space), m_firstKeeper(firstKeeper), m_spreads(possibleSpreads(space, firstSpread)),
      m_floor(simpleBound(space, firstKeeper))
{
    const std::vector<Level>& levels = space.architecture().levels;
    for (const Tensor tensor : allTensors) {
        Keeper& keeper = m_keepers[tensor];
        keeper.wordPj = std::numeric_limits<double>::infinity();
        for (keeper.level = firstKeeper;; ++keeper.level) {
            const LevelConstraints& rules = space.rules(keeper.level);
            keeper.children *=
                keeper.level >= firstSpread ? static_cast<double>(space.fanOut(keeper.level).total()) : 1;
            if (!contains(rules.mustBypass, tensor)) {
                keeper.wordPj = std::min(keeper.wordPj, levels[keeper.level].wordEnergyPj());
            }
            if (contains(rules.mustKeep, tensor)) {
                break;
            }
            keeper.isNext = keeper.isNext && contains(rules.mustBypass, tensor);
        }
        keeper.compulsory = static_cast<double>(compulsoryWords(space.problem(), tensor));
        const Traffic traffic = compulsoryTraffic(space, keeper.level);
        keeper.reads = traffic.reads;
        keeper.writes = traffic.writes;
    }
}

bool Outlook::holds(const Extents& tile) const
{
    for (std::size_t level = m_firstKeeper; level < m_space.levelCount(); ++level) {
        if (m_space.problem().keptWords(m_space.rules(level).mustKeep, tile) > m_space.capacity(level)) {
            return false;
        }
    }
    return true;
}

Outlook::View Outlook::view(const Lattice::Tile& tile) const
{
    const Extents& rest = tile.rest;
    const std::int64_t restVolume = volume(rest);
    auto spread = std::ranges::upper_bound(m_spreads, restVolume);
    while (restVolume % *--spread != 0) {
    }
    View view{.leeway = {.leastWeightShare = 1 / static_cast<double>(unusedVolume(Weights, rest)),
                         .leastOutputShare = 1 / static_cast<double>(unusedVolume(Outputs, rest)),
                         .mostReduction = static_cast<double>(std::min(*spread, unusedVolume(Outputs, rest)))},
              .leastTimeShare = 1 / static_cast<double>(*spread)};
    for (const Tensor tensor : allTensors) {
        const std::int64_t diagonal = tensor == Inputs ? std::min(rest[R], rest[P]) * std::min(rest[S], rest[Q]) : 1;
        view.leastMulticastShare[tensor] =
            1 / std::min(m_keepers[tensor].children, static_cast<double>(unusedVolume(tensor, rest) * diagonal));
    }
    return view;
}

Performance Outlook::bound(const Core& core, const View& view) const
{
    const Leeway& leeway = view.leeway;
    // What is reduced in space is no longer there to be reused in time.
    const double outputsPj = core.openEnergyPj[Outputs] * leeway.leastOutputShare - core.creditPj;
    Performance bound{.cycles = std::max(m_floor.cycles, core.cycles * view.leastTimeShare),
                      .energyPj = m_floor.energyPj + core.energyPj +
                                  core.openEnergyPj[Weights] * leeway.leastWeightShare +
                                  core.openEnergyPj[Inputs] * core.leastInputShare +
                                  std::min(outputsPj, outputsPj * leeway.mostReduction)};

    const std::array<double, tensorCount> leastOpen{
        leeway.leastWeightShare, core.leastInputShare * view.leastMulticastShare[Inputs], leeway.leastOutputShare};
    std::array<Traffic, tensorCount> extra{};
    for (const Tensor tensor : allTensors) {
        const Keeper& keeper = m_keepers[tensor];
        const Amount& demand = core.demand[tensor];
        const double words = demand.settled * view.leastMulticastShare[tensor] + demand.open * leastOpen[tensor];
        const double excess = std::max(0.0, words - keeper.compulsory);
        Traffic traffic{.reads = excess};
        if (tensor == Outputs) {
            const double copies = std::min(leeway.mostReduction,
                                           static_cast<double>(m_space.architecture().levels[keeper.level].instances));
            traffic = {.reads =
                           std::max(0.0, words - keeper.compulsory * (keeper.isNext ? copies : leeway.mostReduction)),
                       .writes = excess};
        }
        bound.energyPj += (traffic.reads + traffic.writes) * keeper.wordPj;
        extra[tensor] = keeper.isNext ? traffic : Traffic();
    }
    for (const Keeper& keeper : m_keepers) {
        const Level& level = m_space.architecture().levels[keeper.level];
        Traffic traffic{keeper.reads, keeper.writes};
        for (const Tensor tensor : allTensors) {
            traffic.reads += m_keepers[tensor].level == keeper.level ? extra[tensor].reads : 0;
            traffic.writes += m_keepers[tensor].level == keeper.level ? extra[tensor].writes : 0;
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
