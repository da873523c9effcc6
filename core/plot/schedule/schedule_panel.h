#pragma once

#include "core/model/details.h"
#include "core/plot/plot.h"
#include "core/plot/schedule/nest_walk.h"

namespace accelscope {

struct PlotInput;

/// Names a loop by its level, and by its index there.
struct LoopPlace {
    std::size_t level = 0;
    std::size_t loop = 0;

    friend bool operator==(const LoopPlace&, const LoopPlace&) = default;
};

/// One run's schedule of one layer.
struct SchedulePanel {
    SchedulePanel(std::shared_ptr<const ScheduleDetails> schedules, const NestTurn& shown);

    std::shared_ptr<const ScheduleDetails> details;
    const NestTurn& turn;
    const LoopNest& nest;
    NestWalk walk;
    std::vector<NestEnergy> energies; ///< of the whole layer: those of the levels, and then the others
    std::vector<Style> tensorStyles;

    // These compare it with the first panel, and the first of two with the second.
    std::vector<LoopPlace> differingLoops;
    std::vector<std::size_t> differingLevels; ///< they keep other tensors
    std::vector<int> energyTrends;            ///< by energy: -1 or 1 where it takes clearly less or more, or else 0
    std::string comparison;                   ///< in words
    bool isCompared = false;                  ///< some panel has such words
    std::size_t mostLoops = 0;                ///< in time, at one level of any panel
    double mostEnergyPj = 0;                  ///< among the energies of all panels of its layer

    [[nodiscard]] const NestLoop& loop(LoopPlace place) const { return nest.levels[place.level].loops[place.loop]; }
    [[nodiscard]] double durationNs() const;
    /// Gives the first unit's indices at a moment, or at the start. The model knows only the sum of a layer's stalls,
    /// so each step takes an equal part of its time.
    [[nodiscard]] NestWalk::Indices indicesAt(std::optional<double> ns) const;
    /// Lists the indexes of a level's loops of one way.
    [[nodiscard]] std::vector<std::size_t> loopsOf(std::size_t level, LoopWay way) const;
    /// Gives the product of their counts.
    [[nodiscard]] std::int64_t spread(std::size_t level, LoopWay way) const;
    /// Gives the share of a level's capacity that its tiles take, if it has a limit.
    [[nodiscard]] std::optional<double> fill(std::size_t level) const;
    /// Gives an amount of one pass through the loops for the whole layer.
    [[nodiscard]] double overPasses(double amount) const { return amount * static_cast<double>(turn.passes); }
};

namespace plot {

/// Throws NothingToDraw if no run has schedules.
void buildSchedules(const PlotInput& input, Plot& plot);

} // namespace plot
} // namespace accelscope
