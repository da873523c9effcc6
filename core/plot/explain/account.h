#pragma once

#include "core/model/machine_details.h"
#include "core/plot/plot_builder.h"

#include <map>

namespace accelscope::explaining {

/// The names under which the parts of a cost are listed, if no part claims it.
constexpr const char* otherCosts = "Other";
constexpr const char* outsideLayers = "Outside the layers";

/// Where one run's time, energy and area go. It reads the run's tables, and its details only if those do not say.
class Account {
public:
    using Amounts = std::map<std::string, double>;

    /// Both references must outlive it.
    Account(const Comparison& comparison, std::size_t run, ResultSource& source);

    /// The metrics that measure all its time, energy or area. The first of each kind is the one to prefer.
    [[nodiscard]] const std::vector<AdditiveMetric>& measures() const { return m_measures; }
    /// Whether the metric falls as the cost rises, as a throughput does.
    [[nodiscard]] bool isRate(const std::string& metric) const;

    /// The metric's parts, which add up to it, or for a rate to its inverse. With a layer, they are that layer's.
    /// Empty if the run cannot be split so.
    [[nodiscard]] Amounts amounts(const std::string& metric, SplitBy split, const std::string& layer = {});
    /// Those that `amounts` takes, in the order in which they run.
    [[nodiscard]] std::vector<std::string> layers();

    /// Null if the run has none. With `needsLayers`, it may have to be computed again.
    [[nodiscard]] const MachineDetails* machine(bool needsLayers);
    [[nodiscard]] std::string blockName(int block) const;

private:
    [[nodiscard]] double costOf(const std::string& metric) const;
    [[nodiscard]] Amounts fromTables(const std::string& metric, SplitBy split) const;
    [[nodiscard]] Amounts fromDetails(const AdditiveMetric& measure, SplitBy split, const std::string& layer);
    /// In nanoseconds or picojoules.
    void addWork(const MachineWork& work, CostKind kind, SplitBy split, Amounts& amounts) const;
    [[nodiscard]] double wholeOf(CostKind kind, const MachineDetails& machine) const;

    const Comparison& m_comparison;
    const Run& m_run;
    ResultSource& m_source;
    std::vector<AdditiveMetric> m_measures;
    std::shared_ptr<const Result> m_result;
    std::optional<std::shared_ptr<const Details>> m_details;
    bool m_hasAskedForLayers = false;
};

} // namespace accelscope::explaining
