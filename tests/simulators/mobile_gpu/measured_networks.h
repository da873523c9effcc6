#pragma once

#include "core/workload/workload.h"
#include "simulators/mobile_gpu/kernels/kernel.h"

namespace accelscope::testing {

/// One of the 102 CNNs of the reference data, on one GPU (Li, Paolieri and Golubchik, EdgeSys 2024).
struct MeasuredNetwork {
    std::string name;
    std::string family;             ///< its name up to the first digit or underscore
    Workload workload;              ///< the layers' shapes, without connections
    mobile_gpu::KernelList profile; ///< one kernel for each layer
    double latencyNs = 0;
};

/// For "adreno640" or "malig76".
[[nodiscard]] std::vector<MeasuredNetwork> readMeasuredNetworks(const std::string& gpu);

} // namespace accelscope::testing
