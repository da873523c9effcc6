#pragma once

#include "simulators/mobile_gpu/launch/period_model.h"

namespace accelscope::mobile_gpu {

/// Costs that the evidence does not rule out.
struct CostScenario {
    std::string name;
    LaunchCosts costs;
};

/// The cost of a kernel to the host, of a flush and of a batch, each alone and all together, divided and multiplied by
/// `factor`.
[[nodiscard]] std::vector<CostScenario> scaledScenarios(const LaunchCosts& costs, double factor);

struct Sensitivity {
    struct Outcome {
        std::string scenario;
        PeriodCurve curve;
    };

    std::vector<Outcome> outcomes; ///< the run's own costs first
    std::size_t lowestBestPeriod = 1;
    std::size_t highestBestPeriod = 1;
    std::size_t safestPeriod = 1; ///< its largest loss in any scenario is the least
    double safestLoss = 0;
};

[[nodiscard]] Sensitivity studySensitivity(const std::vector<Kernel>& kernels, const LaunchCosts& costs,
                                           const std::vector<CostScenario>& others);

} // namespace accelscope::mobile_gpu
