#pragma once

#include "core/base/statistics.h"
#include "core/study/expression.h"
#include "core/study/study.h"

namespace accelscope {

/// How well one design meets a search's goal.
struct Assessment {
    /// False if one of its runs is infeasible or lacks an objective. The rest then means nothing.
    bool isFeasible = false;
    /// Lower is better, so those to maximise are negated.
    Objectives objectives{};
    /// One for each limit, from the design's worst run. It is above 0 if the limit is broken, and for a comparison of
    /// positive numbers it is the logarithm of their ratio.
    std::vector<double> margins;

    /// The margin of the limit that it is furthest from meeting.
    [[nodiscard]] double violation() const { return margins.empty() ? 0 : std::ranges::max(margins); }
    [[nodiscard]] bool isWithinLimits() const { return isFeasible && violation() <= 0; }
};

/// A search's objectives and limits, ready to judge runs.
class Goal {
public:
    struct Objective {
        std::string text;
        Expression expression;
        bool isMaximised = false;
    };
    struct Limit {
        std::string text;
        Expression expression;
        /// If it compares a quantity with a bound, that quantity.
        std::string quantityText;
        std::optional<Expression> quantity;
        std::optional<double> bound; ///< if that is a plain number

        /// Its margin in one run.
        [[nodiscard]] double margin(const Expression::Fields& run) const;
    };

    /// Throws InputError if the settings are unsound, or name a field that is not known.
    Goal(const SearchSettings& settings, const std::vector<std::string>& knownFields);

    /// Those to minimise come first.
    [[nodiscard]] const std::vector<Objective>& objectives() const { return m_objectives; }
    [[nodiscard]] const std::vector<Limit>& limits() const { return m_limits; }

    /// Takes the fields of each of a design's runs, all of which are feasible.
    [[nodiscard]] Assessment assess(std::span<const Expression::Fields> runs) const;

private:
    std::vector<Objective> m_objectives;
    std::vector<Limit> m_limits;
    SearchAggregate m_aggregate;
};

} // namespace accelscope
