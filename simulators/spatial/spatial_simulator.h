#pragma once

#include "core/model/simulator.h"

namespace accelscope::spatial {

struct Config;
struct NetworkPlan;

namespace fusion {
struct Settings;
}

[[nodiscard]] std::vector<Parameter> declareParameters();

/// Runs the scheduler on every task that has no given schedule, in parallel, and publishes the best so far. It returns
/// why the run is infeasible, or nothing if every task then has a schedule.
[[nodiscard]] std::string searchNetwork(NetworkPlan& plan, RunContext& context);

/// Schedules a network's layers on a spatial array, and costs them as Timeloop would. With settings that ask
/// for them, it goes on to groups and the vector unit.
[[nodiscard]] Result simulateNetwork(const Config& config, RunContext& context, const fusion::Settings& settings);

[[nodiscard]] std::unique_ptr<Simulator> makeSimulator();

} // namespace accelscope::spatial
