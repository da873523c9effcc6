#pragma once

#include "core/compare/explain/run_pair.h"
#include "core/plot/explain/account.h"

namespace accelscope::explaining {

struct Part {
    std::string name;
    double difference = 0;
    /// What it is in each run. A part of a rate has a share in the difference, but no value of its own.
    std::optional<double> from;
    std::optional<double> to;
};

struct Difference {
    SplitBy split = SplitBy::Auto; ///< Auto if it cannot be split, and then it is its own one part
    double from = 0;
    double to = 0;
    std::vector<Part> parts; ///< they add up to `to` less `from`. The largest come first, but steps keep their order
};

/// "block", "tensor", "layer", "cause" or "parameter".
[[nodiscard]] std::string splitName(SplitBy split);

/// Splits the differences between two feasible runs, of any simulators.
class Contrast {
public:
    /// Both references must outlive it.
    Contrast(const Comparison& comparison, RunPair pair, ResultSource& source);

    /// Those that measure all the time, energy or area of both runs.
    [[nodiscard]] std::vector<std::string> metrics() const;
    /// The answer's metric if that is one of those, or else the time or the energy that best stands for it. Empty if
    /// the runs have no number in common.
    [[nodiscard]] std::string metricFor(const Answer& answer) const;
    /// Throws InputError unless both runs have the metric, and it can be split or none can.
    void checkMetric(const std::string& metric);

    /// An empty `layer` stands for the whole run. Empty if the runs cannot be split so. Auto takes the most telling
    /// split; for the whole run it never fails.
    [[nodiscard]] std::optional<Difference> split(const std::string& metric, SplitBy by, const std::string& layer = {});
    [[nodiscard]] std::vector<SplitBy> splits(const std::string& metric, const std::string& layer = {});
    /// The layers of both runs within which the metric can be split.
    [[nodiscard]] std::vector<std::string> layers(const std::string& metric);

    /// Says how large the difference is, and names its largest block and its largest cause.
    [[nodiscard]] std::string sentence(const std::string& metric, const std::string& layer = {});

private:
    [[nodiscard]] std::optional<Difference> byAccounts(const std::string& metric, SplitBy by, const std::string& layer);
    [[nodiscard]] std::optional<Difference> bySteps(const std::string& metric) const;
    [[nodiscard]] bool hasBoth(const std::string& metric) const;
    /// The larger of the two values over the smaller.
    [[nodiscard]] double spreadOf(const std::string& metric) const;

    const Comparison& m_comparison;
    RunPair m_pair;
    Account m_from;
    Account m_to;
};

} // namespace accelscope::explaining
