#pragma once

#include "core/compare/answer/answer.h"

// Which runs an explanation is about, and what to call them.
namespace accelscope::explaining {

/// A difference is `to` less `from`.
struct RunPair {
    std::size_t from = 0;
    std::size_t to = 0;

    friend bool operator==(const RunPair&, const RunPair&) = default;
};

/// The last selected run, or else the answer's best. Empty if every run is infeasible.
[[nodiscard]] std::optional<std::size_t> runToExplain(const Comparison& comparison, const Answer& answer,
                                                      const std::vector<std::size_t>& selected = {});

/// Two selected runs; or else runToExplain against its baseline, or against its nearest rival if it has none. An
/// answer without a winner gives the first two of its columns, if they are of another case. Empty with fewer than two
/// feasible runs.
[[nodiscard]] std::optional<RunPair> pairToExplain(const Comparison& comparison, const Answer& answer,
                                                   const std::vector<std::size_t>& selected = {});

/// From numbers that count from 1. Throws InputError for a run that does not exist, or is infeasible.
[[nodiscard]] std::vector<std::size_t> numberedRuns(const Comparison& comparison,
                                                    const std::vector<std::string>& numbers);

/// Words that can stand inside a sentence.
struct RunNames {
    std::vector<std::string>
        names;              ///< by what tells the runs apart, as in "output stationary", "the best design" or "run 12"
    std::string conditions; ///< the swept values that they share, as in "ResNet-50"; may be empty
    std::string key;        ///< if the names do not say how the runs differ, sentences that do, each after a space
};

[[nodiscard]] RunNames namesOf(const Comparison& comparison, const std::vector<std::size_t>& runs);

/// The parameters that the study sets, and in which the two differ. There are none between different simulators.
[[nodiscard]] std::vector<std::string> differingSettings(const Comparison& comparison, RunPair pair);

/// "Latency is 1.21 ms (18%) lower with `to` than with `from`", in lower case.
[[nodiscard]] std::string spokenDifference(const FieldInfo& metric, double from, double to, const std::string& fromName,
                                           const std::string& toName);

/// "+1.21 ms" or "−1.21 ms". Parts that are read together are given in the unit that suits their `whole`.
[[nodiscard]] std::string signedQuantity(double value, const std::string& unit, std::optional<double> whole = {});

} // namespace accelscope::explaining
