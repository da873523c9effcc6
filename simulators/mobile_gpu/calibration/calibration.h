#pragma once

#include "simulators/mobile_gpu/calibration/sweep_fit.h"
#include "simulators/mobile_gpu/launch/sensitivity.h"

namespace accelscope::mobile_gpu {

/// A measured point beside the fitted model.
struct Residual {
    std::string sweep;
    std::size_t period = 0;
    double measuredNs = 0;
    double fittedNs = 0;
};

/// A fitted cost with its 95% interval, in the unit that its name gives.
struct CostEstimate {
    std::string name;
    double given = 0;
    double fitted = 0;
    double low = 0;
    double high = 0;
    std::string verdict;
};

/// What the user's own sweep says of the costs.
struct Calibration {
    LaunchCosts costs;
    std::vector<CostScenario> scenarios; ///< at the ends of the intervals of the costs that move the best period
    double error = 0;                    ///< the root mean square of the relative residuals
    std::vector<Residual> residuals;
    std::vector<CostEstimate> estimates; ///< by Unknown
    std::vector<std::string> warnings;
};

/// A sweep of other kernels than the network's sets only the costs of a kernel, a flush and a batch: the fixed cost
/// and the kernel factor belong to the engine, which it did not run. `checkpoint` is called often, and may throw.
[[nodiscard]] Calibration calibrate(const Sweep& sweep, const LaunchCosts& given,
                                    const std::function<void()>& checkpoint);

} // namespace accelscope::mobile_gpu
