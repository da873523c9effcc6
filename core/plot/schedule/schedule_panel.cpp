#include "core/plot/schedule/schedule_panel.h"

#include "core/base/collections.h"

#include <algorithm>
#include <cmath>

namespace accelscope {

SchedulePanel::SchedulePanel(std::shared_ptr<const ScheduleDetails> schedules, const NestTurn& shown)
    : details(std::move(schedules)), turn(shown), nest(details->nests[static_cast<std::size_t>(shown.nest)]), walk(nest)
{
    for (const NestLevel& level : nest.levels) {
        energies.push_back({level.name, overPasses(level.energyPj)});
    }
    for (const NestEnergy& other : nest.otherEnergies) {
        energies.push_back({other.name, overPasses(other.pj)});
    }
    energyTrends.resize(energies.size());
}

double SchedulePanel::durationNs() const
{
    return overPasses(static_cast<double>(nest.cycles) * details->cycleNs);
}

NestWalk::Indices SchedulePanel::indicesAt(std::optional<double> ns) const
{
    constexpr double slack = 1 + 1e-12; // so that a sum of the playhead's steps does not fall short of a tile's start
    const std::int64_t steps = walk.iterations(walk.loopCount());
    const double share = std::max(ns.value_or(0), 0.0) * slack / durationNs();
    if (!(share < 1)) {
        return walk.indicesAt(steps - 1);
    }
    return walk.indicesAt(static_cast<std::int64_t>(std::fmod(overPasses(share), 1) * static_cast<double>(steps)));
}

std::vector<std::size_t> SchedulePanel::loopsOf(std::size_t level, LoopWay way) const
{
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < nest.levels[level].loops.size(); ++index) {
        if (loop({level, index}).way == way) {
            found.push_back(index);
        }
    }
    return found;
}

std::int64_t SchedulePanel::spread(std::size_t level, LoopWay way) const
{
    std::int64_t product = 1;
    for (const NestLoop& one : nest.levels[level].loops) {
        product *= one.way == way ? one.count : 1;
    }
    return product;
}

std::optional<double> SchedulePanel::fill(std::size_t level) const
{
    const NestLevel& own = nest.levels[level];
    const auto words = sumOf<double>(own.tiles, [](const TileUse& tile) { return static_cast<double>(tile.words); });
    return own.capacity > 0 ? std::optional(words / static_cast<double>(own.capacity)) : std::nullopt;
}

} // namespace accelscope
