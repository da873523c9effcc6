#pragma once

#include "core/compare/comparison.h"

namespace accelscope {

constexpr std::size_t longestRanking = 3;

/// What an experiment's runs say to its study's question.
struct Answer {
    std::string sentence;   ///< empty only if there is no run
    std::string conditions; ///< sentences on what it holds under
    std::string problem;    ///< why the study's own `answer` could not be followed; then this is the default answer
    std::vector<std::size_t> runs;    ///< one of each alternative that it names, the chief one first
    std::vector<std::string> metrics; ///< those of the runs that it speaks of
    /// A run of each of the best few alternatives under one set of conditions, the winner first. Empty if it names
    /// none.
    std::vector<std::size_t> ranking;
};

/// Gives a run's result with its tables.
using TableSource = std::function<std::shared_ptr<const Result>(const Run&)>;

[[nodiscard]] Answer answerOf(const Comparison& comparison, const TableSource& tables);

} // namespace accelscope
