#pragma once

#include "simulators/spatial/fusion/search/stage_cost.h"

namespace accelscope::spatial::fusion {

/// A stage in its place in the network.
struct PlacedStage {
    const Move* move = nullptr;
    const StageRun* run = nullptr;
    const StageCost* cost = nullptr;
};

/// Finds the path through the cuts with the least objective. It takes the best path under estimates, has the scheduler
/// cost its stages, and goes on until the best path has no estimate left or the budget is spent. The answer is the best
/// of all paths through the stages that it costed. Those include every layer on its own, so it is never worse than
/// that.
///
/// Where the MACs decide the objective, paths that move very different amounts all but tie. So the search also looks
/// for paths that lean towards less traffic, and prefers one that costs no more than a slack.
class GroupSearch {
public:
    /// `slack` is a share of the best path's cycles, and of its energy. The others must outlive it.
    GroupSearch(const Site& site, const Cuts& cuts, double slack, RunContext& context);

    /// `onProgress` gets the share of the budget that is spent. A cancelled search returns early.
    void run(const std::function<void(double)>& onProgress);

    /// It is empty if a marked group has no way to run.
    [[nodiscard]] std::vector<PlacedStage> best() const;
    /// The share by which the objective of best() lies above the least, for the sake of its traffic.
    [[nodiscard]] double concession() const;
    /// The first move of a marked group that has no way to run, or null.
    [[nodiscard]] const Move* findBlockedMark() const;
    [[nodiscard]] bool hasCostedAll() const;
    /// How many different groups the scheduler has costed.
    [[nodiscard]] std::size_t costedGroups() const;
    [[nodiscard]] std::int64_t steps() const { return m_book.steps(); }

private:
    struct Totals {
        Performance performance;
        double traffic = 0;

        void operator+=(const Totals& other)
        {
            performance.cycles += other.performance.cycles;
            performance.energyPj += other.performance.energyPj;
            traffic += other.traffic;
        }
    };

    struct Candidate {
        StageRun run;
        bool isCosted = false;
        std::optional<Totals> totals; ///< estimated until it is costed; empty if it cannot run
        StageCost cost;
    };

    [[nodiscard]] Price priceOf(const Totals& totals, double lean) const;
    [[nodiscard]] Candidate* bestOf(std::size_t move, bool mustBeCosted, double lean) const;
    [[nodiscard]] std::vector<std::size_t> bestPath(bool mustBeCosted, double lean) const;
    [[nodiscard]] static Totals totalsOf(const StageCost& cost);
    /// Of the best path through what is costed.
    [[nodiscard]] Totals totalsAt(double lean) const;
    [[nodiscard]] double chosenLean() const;
    void refine(double lean, std::size_t budget, const std::function<void(double)>& onProgress);
    void estimate();
    void cost(const std::vector<Candidate*>& candidates);

    const Site& m_site;
    const Cuts& m_cuts;
    double m_slack;
    RunContext& m_context;
    NestBook m_book;
    Totals m_unfused; ///< with every layer on its own
    std::deque<Candidate> m_candidates;
    std::vector<std::vector<Candidate*>> m_candidatesOfMove;
};

} // namespace accelscope::spatial::fusion
