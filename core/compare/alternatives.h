#pragma once

#include "core/compare/comparison.h"

#include <span>

namespace accelscope {

/// A quantity as several seeds measured it.
struct Estimate {
    std::vector<Value> seeds;
    std::vector<double> values; ///< one for each seed

    [[nodiscard]] bool empty() const { return values.empty(); }
    /// It must not be empty.
    [[nodiscard]] double mean() const;
    /// Half the width of the 95% confidence interval; 0 with fewer than two seeds.
    [[nodiscard]] double interval() const;
};

/// Whether the two differ, but by less than the 95% confidence interval of their difference. Estimates from the same
/// seeds are compared seed by seed, since a seed gives both the same input.
[[nodiscard]] bool isWithinNoise(const Estimate& a, const Estimate& b);

/// Whether runs that differ only on this axis repeat one measurement. An imported column "seed" counts too.
[[nodiscard]] bool isSeedAxis(const Comparison& comparison, const std::string& axis);
/// The first such axis, or empty.
[[nodiscard]] std::string seedAxisOf(const Comparison& comparison);

/// Whether the axis changes the work to be done, rather than what does it. Designs are compared within each such value.
[[nodiscard]] bool isWorkloadAxis(const Comparison& comparison, const std::string& axis);

/// An experiment's runs, with those joined that differ only in their seed. It never changes, so threads may share it.
class Alternatives {
public:
    enum class Seeds { Joined, Apart };

    /// The comparison must outlive it.
    explicit Alternatives(const Comparison& comparison, Seeds seeds = Seeds::Joined);

    [[nodiscard]] const Comparison& comparison() const { return *m_comparison; }
    [[nodiscard]] std::size_t size() const { return m_starts.size() - 1; }
    /// The comparison's axes, without the seeds if those are joined.
    [[nodiscard]] const std::vector<std::string>& axes() const { return m_axes; }
    [[nodiscard]] std::span<const std::size_t> runsOf(std::size_t alternative) const;
    [[nodiscard]] std::size_t firstRun(std::size_t alternative) const { return m_runs[m_starts[alternative]]; }
    [[nodiscard]] std::size_t ofRun(std::size_t run) const { return m_ofRun[run]; }

    /// Its values on the axes, as in "E-BATCH, Lanes 64".
    [[nodiscard]] std::string label(std::size_t alternative) const;
    /// The selector that picks its runs alone.
    [[nodiscard]] std::string selectorOf(std::size_t alternative) const;
    [[nodiscard]] std::optional<std::size_t> baselineOf(std::size_t alternative) const;
    /// Leaves out the runs in which the field is no number.
    [[nodiscard]] Estimate estimate(std::size_t alternative, const std::string& field) const;

private:
    const Comparison* m_comparison;
    std::vector<std::string> m_axes;
    std::string m_seedAxis;
    std::vector<std::size_t> m_ofRun;
    std::vector<std::size_t> m_runs;   ///< in the order of their alternatives
    std::vector<std::size_t> m_starts; ///< where each alternative's runs start in m_runs, and then where they end
};

} // namespace accelscope
