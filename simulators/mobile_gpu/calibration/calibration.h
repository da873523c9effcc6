#pragma once

#include "core/model/result.h"
#include "simulators/mobile_gpu/calibration/sweep_fit.h"
#include "simulators/mobile_gpu/launch/sensitivity.h"

namespace accelscope::mobile_gpu {

/// What the user's own sweep says of the costs.
struct Calibration {
    LaunchCosts costs;
    std::vector<CostScenario> scenarios; ///< at the ends of the intervals of the costs that move the best period
    double error = 0;                    ///< the root mean square of the relative residuals
    std::vector<Table> tables;           ///< "calibration" and "costs"
    std::vector<std::string> warnings;
};

/// A sweep of other kernels than the network's sets only the costs of a kernel, a flush and a batch: the fixed cost
/// and the kernel factor belong to the engine, which it did not run. `checkpoint` is called often, and may throw.
[[nodiscard]] Calibration calibrate(const Sweep& sweep, const LaunchCosts& given,
                                    const std::function<void()>& checkpoint);

} // namespace accelscope::mobile_gpu
