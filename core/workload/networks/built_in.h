#pragma once

#include "core/model/run_spec.h"
#include "core/workload/workload.h"

#include <functional>

namespace accelscope {

struct BuiltInNetwork {
    std::string name;
    std::string label;
    std::string help;
    /// Reads `batch` and the other shared workload parameters, and no others: the result is cached by those.
    std::function<Workload(const RunSpec&)> build;
    std::int64_t sequenceLength = 0; ///< its default; 0 if the network takes none
    bool takesKvLength = false;
    std::int64_t kvLength = 0; ///< its default; 0 if it has no cache unless one is asked for
};

[[nodiscard]] const std::vector<BuiltInNetwork>& builtInNetworks();

} // namespace accelscope
