#pragma once

#include "simulators/spatial/search/search.h"
#include "simulators/spatial/setup/layers.h"
#include "simulators/spatial/timeloop/architecture_reader.h"

namespace accelscope::spatial {

/// Layers of one shape that share a schedule, so that it is sought and costed once.
struct Task {
    SearchSpace space;
    std::vector<const NetworkLayer*> layers;
    std::int64_t repeats = 0; ///< how often the nest runs in all of them
    bool isGiven = false;
    SearchOutcome outcome; ///< a given schedule stands here as the best

    [[nodiscard]] const std::string& name() const { return layers.front()->name; }
};

/// One run's inputs, read and matched up. Its tasks refer to its architecture, so it does not move.
struct NetworkPlan {
    NetworkPlan(const RunSpec& spec, RunContext& context);
    NetworkPlan(const NetworkPlan&) = delete;
    NetworkPlan& operator=(const NetworkPlan&) = delete;

    /// "layer 'NAME': ", or nothing if there is only one.
    [[nodiscard]] std::string prefix(const Task& task) const;
    /// A cancelled run still reports its best schedules, unless it has so many layers that this would take long. Then
    /// this throws Cancelled. Every loop over the layers or tasks calls it.
    void checkpoint() const;

    Hardware hardware;
    std::shared_ptr<const Network> network;
    std::vector<Task> tasks;
    std::vector<std::size_t> taskOfLayer;
    Objective objective = Objective::Latency;
    bool isSearched = false; ///< the run has a scheduler, even if every layer overrides it
    bool hasLinks = false;
    double clockMhz = 1;
    std::vector<std::string> warnings;
    std::string obstacle; ///< why the run is infeasible, if that is plain before any search

private:
    const RunContext& m_context;
};

} // namespace accelscope::spatial
