#pragma once

#include "simulators/spatial/fusion/search/group_search.h"
#include "simulators/spatial/fusion/settings.h"

namespace accelscope::spatial::fusion {

struct FusedNetwork {
    const Site& site;
    const StepGraph& graph;
    const Cuts& cuts;
    const GroupSearch& search;
    const Settings& settings;
    const Result& unfused;
    const std::vector<std::string>& warnings;
};

[[nodiscard]] std::vector<Metric> declareMetrics();
[[nodiscard]] std::vector<TableDeclaration> declareTables();

/// As `fusion_groups` takes it.
[[nodiscard]] std::string groupName(const StepGraph& graph, int first, int last);

/// The result of the search's best path, which must exist.
[[nodiscard]] Result reportFused(const FusedNetwork& fused, const RunContext& context, bool wantsDetails);

/// Adds the least traffic with the run's own buffer, and with others.
void addLeastTraffic(const FusedNetwork& fused, Result& result);

} // namespace accelscope::spatial::fusion
