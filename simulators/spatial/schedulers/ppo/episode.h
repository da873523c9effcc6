#pragma once

#include "simulators/spatial/schedulers/ppo/policy.h"
#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/learning.h"
#include "simulators/spatial/search/objective.h"

namespace accelscope::spatial::ppo {

/// Builds a schedule decision by decision: what each level keeps, the spatial factors, the temporal factors from the
/// inside out, and each level's innermost loop. Decisions with one choice are taken in passing.
class Episode {
public:
    Episode(const SearchSpace& space, Bounds bounds, Objective objective);

    /// Every Decision::question on this architecture is below this.
    [[nodiscard]] int questionCount() const;

    void restart();
    /// Moves to the next decision. It returns false once the schedule is complete.
    [[nodiscard]] bool advance();
    [[nodiscard]] std::size_t actionCount() const { return m_actions.size(); }
    /// Fills in all but the action and its probability.
    void describe(Decision& decision) const;
    void take(std::size_t action);
    [[nodiscard]] const Schedule& finish() { return m_draft.finish(); }

    /// See estimateLogCounts.
    [[nodiscard]] static ByBounds logCounts(const SearchSpace& space, Objective objective);

private:
    enum class Kind { Keep, Spread, Loop, Order };

    struct Question {
        Kind kind = Kind::Keep;
        std::size_t level = 0;
        std::uint8_t subject = 0; ///< a tensor or a dimension
        Mask later = 0;           ///< the dimensions that the same slot decides afterwards

        [[nodiscard]] bool isOfFactors() const { return kind == Kind::Spread || kind == Kind::Loop; }
        [[nodiscard]] Slot slot() const { return {level, kind == Kind::Spread}; }
        [[nodiscard]] Dimension dimension() const { return static_cast<Dimension>(subject); }
    };

    void addFactorQuestions(Kind kind);
    /// Plays a random episode under one of the bounds, and returns the chance that each of them would have played it.
    [[nodiscard]] ByBounds sample(Bounds bounds, Random& random);
    /// Weighs each action by the ways in which the dimension's later slots could share what it leaves.
    [[nodiscard]] std::vector<double> samplingWeights() const;
    void listActions(const Question& question);
    void applyLowerBounds(const Question& question);
    [[nodiscard]] std::int64_t reachableSpread(const Question& question, std::int64_t factor) const;
    [[nodiscard]] std::int64_t reachableWords(const Question& question, std::int64_t factor) const;

    const SearchSpace& m_space;
    Bounds m_bounds;
    double m_leastArrayShare;
    Draft m_draft;
    std::vector<Question> m_questions;
    std::array<std::vector<std::int64_t>, dimensionCount> m_divisors;
    std::vector<std::int64_t> m_spreads; ///< the divisors of the layer's MACs, up to the widest fan-out
    std::size_t m_next = 0;
    std::vector<std::int64_t> m_actions; ///< factors, dimensions, or 0 to bypass and 1 to keep
    std::vector<std::int64_t> m_reach;   ///< working memory
};

} // namespace accelscope::spatial::ppo
