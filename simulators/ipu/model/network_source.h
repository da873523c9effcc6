#pragma once

#include "core/workload/workload_parameters.h"
#include "simulators/ipu/model/network_profile.h"

namespace accelscope::ipu {

/// A network that can be loaded at any micro-batch.
struct NetworkSource {
    std::string name; ///< of the built-in network or the file
    bool isFile = false;
    std::int64_t sequenceLength = 0; ///< 0 if none is given
    RunSpec parameters;              ///< for loadWorkload
};

[[nodiscard]] NetworkSource networkSourceOf(RunSpec spec);

/// The runs of a sweep share the profile.
[[nodiscard]] std::shared_ptr<const NetworkProfile> loadProfile(const NetworkSource& source, bool isTraining,
                                                                std::int64_t microBatch, const TileArray& array,
                                                                RunContext& context);

} // namespace accelscope::ipu
