#pragma once

#include "simulators/mobile_gpu/presets.h"
#include "tests/simulators/mobile_gpu/measured_networks.h"
#include "tests/support/simulate.h"

// Makes resources/presets/mobile_gpu/fitted.yaml from the reference data.
namespace accelscope::testing {

/// Of the absolute relative errors of the networks.
struct ErrorSummary {
    double median = 0;
    double ninetieth = 0;
    double worst = 0;
};

[[nodiscard]] ErrorSummary summarize(std::vector<double> errors);

/// In the errors, each network is predicted by a fit that left out its whole family.
struct Refit {
    mobile_gpu::FittedGpu fitted; ///< to all networks
    std::size_t networks = 0;
    std::size_t families = 0;
    ErrorSummary fromProfile;
    ErrorSummary fromShapes;
    ErrorSummary kernelSum; ///< of the predicted kernel time alone
};

/// Fits TensorFlow Lite under its own flush rule. The estimated costs are the presets', unless `changes` sets them.
[[nodiscard]] Refit refit(const std::string& gpu, const Arguments& changes = {});

[[nodiscard]] std::string fittedYaml(const std::vector<Refit>& refits);

} // namespace accelscope::testing
