#pragma once

#include "core/model/network_graph.h"
#include "simulators/batching/engine/engine.h"

namespace accelscope::batching {

/// What a run found, from which its result follows.
struct Findings {
    const Config& config;
    const Requests& requests;
    const Outcome& outcome;
    std::optional<double> exceededCapacityRps;
    std::optional<std::string> bestSettings;
    std::optional<double> maxLoadRps;
    std::optional<std::string> maxLoadSettings;
};

/// Adds the metrics and tables.
[[nodiscard]] Descriptor withResults(Descriptor descriptor);
[[nodiscard]] Result report(const Findings& findings);

/// Gives the layers' times and energies in a pass of the mean size.
[[nodiscard]] NetworkGraph networkGraph(const CostModel& costs, const Outcome& outcome);

/// Adds the machine's details to a result that has its tables. If there is a timeline, that is moved there too.
void addMachineDetails(const CostModel& costs, const Requests& requests, const Outcome& outcome,
                       TimelineRecorder* timeline, bool isAbridged, Result& result);

} // namespace accelscope::batching
