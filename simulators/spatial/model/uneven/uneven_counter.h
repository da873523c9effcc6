#pragma once

#include "simulators/spatial/model/cost.h"
#include "simulators/spatial/model/reuse.h"
#include "simulators/spatial/model/schedule.h"

namespace accelscope::spatial {

/// Counts the words of a schedule whose last tiles are shorter, in closed form. docs/simulators/spatial.md states the
/// rules. It keeps its working memory between calls.
///
/// Along one dimension, instances differ only in how many turns of the temporal loops they take part in, and in whether
/// their last tile is short. So they fall into a few cohorts, and each count is a product of sums over those.
class UnevenCounter {
public:
    enum class Among { AllInstances, FirstInstance }; ///< no instance has more to do than the first

    /// The schedule has been through cutToSize(). It and the problem must outlive the questions that follow.
    void load(const Problem& problem, const Schedule& schedule);

    /// The iterations in time of the whole nest.
    [[nodiscard]] std::int64_t steps();
    /// Counts the instances that ever work, of the part just below a level: the MAC units for level 0.
    [[nodiscard]] std::int64_t instancesBelow(std::size_t level);
    /// The level keeps the tensor. The counts are of values, and the tile is the full one.
    [[nodiscard]] TensorCost count(std::size_t level, Tensor tensor, Among among);

private:
    /// Instances that do alike along one dimension.
    struct Cohort {
        std::int64_t instances = 1;
        std::int64_t turns = 1;      ///< of the dimension's temporal loops above them, taken as one loop
        std::int64_t lastExtent = 1; ///< of their tile in the last turn
    };

    /// Indices of a spatial loop, up to but without `end`.
    struct Range {
        std::int64_t first = 0;
        std::int64_t end = 1;
    };

    /// Whose words are counted: those of the parts just below level `cut`. The fan-outs from there up to but without
    /// level `sharedEnd` send equal tiles once.
    struct Scope {
        Tensor tensor = Weights;
        std::size_t cut = 0;
        std::size_t sharedEnd = 0;
        Among among = Among::AllInstances;
    };

    /// One axis of the tensor. The input's width and height have a second dimension, and other axes a cohort of one.
    using Axis = std::vector<std::pair<Cohort, Cohort>>;

    /// A step in time, at which `loop` advances and the loops inside it start again.
    struct Advance {
        const Loop* loop = nullptr;   ///< null if no loop of this axis advances
        Extents inside = unitExtents; ///< the product of each dimension's temporal factors inside the loop
        std::int64_t slide = 0;       ///< how far the window moves, if it keeps its overlap
    };

    /// Sums of an axis's lengths over all instances and all such steps.
    struct Lengths {
        std::int64_t needed = 0;
        std::int64_t held = 0; ///< already, from the step before
    };

    /// Steps of one cohort that are alike.
    struct Turns {
        std::int64_t count = 0;
        std::int64_t extent = 1;
        bool stays = false; ///< the tile is where it was
    };

    [[nodiscard]] Loops loopsFrom(std::size_t cut) const { return Loops(m_loops).subspan(m_firstLoops[cut]); }
    void setRanges(Dimension dimension, const Scope& scope);
    void findCohorts(Dimension dimension, std::size_t cut, std::vector<Cohort>& cohorts) const;
    void addWindowCohorts(Dimension filter, const Scope& scope, std::size_t level);
    void findAxes(const Scope& scope);
    [[nodiscard]] static std::array<Turns, 2> turnsOf(const Cohort& cohort, Dimension dimension, std::int64_t extent,
                                                      const Advance& advance);
    [[nodiscard]] Lengths lengthsOf(Dimension axis, const Scope& scope, const Advance& advance) const;
    [[nodiscard]] std::int64_t wordsBrought(const Scope& scope);
    [[nodiscard]] std::int64_t outputsHeld(const Scope& scope);

    const Problem* m_problem = nullptr;
    const Schedule* m_schedule = nullptr;
    std::vector<Extents> m_tiles; ///< just below each level, and then the whole layer
    std::vector<Loop> m_loops;
    std::vector<std::size_t> m_firstLoops;
    std::array<std::vector<Range>, dimensionCount> m_ranges; ///< by level
    std::array<Axis, dimensionCount> m_axes;
    Mask m_longAxes = 0; ///< the others have length 1
    std::vector<Cohort> m_cohorts;
    std::vector<Cohort> m_partners;
};

} // namespace accelscope::spatial
