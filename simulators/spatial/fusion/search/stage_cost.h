#pragma once

#include "simulators/spatial/fusion/search/cuts.h"
#include "simulators/spatial/fusion/search/site.h"

namespace accelscope::spatial::fusion {

struct MemberCost {
    Problem problem;       ///< the nest that it runs
    SearchOutcome outcome; ///< that nest's schedule; without MACs, one that only names the levels in use
    Execution execution;   ///< of no cycles if it does nothing that is counted
    std::int64_t repeats = 1;
    bool isGiven = false;
};

struct StageCost {
    std::vector<MemberCost> members;
    Performance performance;
    Footprint footprint; ///< its reads include those that the schedules repeat
};

/// One way to run a stage: alone, or under a tiling.
class StageRun {
public:
    /// `tiling` is null for a stage that runs alone, which may use `room` words. All three must outlive this.
    StageRun(const Site& site, const NestBook& book, const Stage& stage, const Tiling* tiling, double room);

    [[nodiscard]] const Stage& stage() const { return m_stage; }
    [[nodiscard]] const Tiling* tiling() const { return m_tiling; }
    [[nodiscard]] double tiles() const { return m_counts.turns / static_cast<double>(m_tiling->slices()); }
    [[nodiscard]] bool recomputes() const { return std::ranges::max(m_counts.work) > 1; }
    /// In words, if no schedule reads an operand again.
    [[nodiscard]] double leastTraffic() const;
    /// Those of the members with MACs.
    [[nodiscard]] std::vector<Nest> nests() const;

    /// The nest from which estimate() takes a layer's cost on chip: the whole layer as one tile.
    [[nodiscard]] static Nest idealNest(const Site& site, const Form& form);
    /// A hopeful guess, made without the scheduler. The book has the ideal nests. It is empty if a nest has no
    /// schedule.
    [[nodiscard]] std::optional<Performance> estimate(NestBook& book) const;
    /// The book has the nests. It is empty if one has no schedule, or if the weights that are to stay do not fit.
    [[nodiscard]] std::optional<StageCost> cost(const NestBook& book) const;

private:
    [[nodiscard]] const Group& group() const { return m_stage.space->group; }
    /// Under a tiling, if no schedule reads an operand again.
    [[nodiscard]] Footprint footprint() const { return footprintOf(group(), m_counts, m_site.store, m_stage.staying); }
    [[nodiscard]] Nest tileOf(std::size_t index, const Places& places) const;
    [[nodiscard]] double operationsOf(std::size_t index) const;
    [[nodiscard]] MemberCost vectorCost(std::size_t index) const;
    [[nodiscard]] MemberCost tileCost(std::size_t index, const ScheduledNest& scheduled) const;
    void bringWeights(std::size_t index, const Cost& once, MemberCost& member) const;
    void route(std::size_t slot, Tensor role, MemberCost& member) const;
    [[nodiscard]] bool weightsFit(const std::vector<MemberCost>& members) const;

    const Site& m_site;
    const Stage& m_stage;
    const Tiling* m_tiling;
    Counts m_counts;
    std::vector<Nest> m_nests; ///< by member
};

} // namespace accelscope::spatial::fusion
