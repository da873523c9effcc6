#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_context.h"
#include "core/model/run_spec.h"
#include "simulators/spatial/timeloop/problem_reader.h"

namespace accelscope::spatial {

/// A compute layer as a nest of loops.
struct NetworkLayer {
    std::string name;
    NamedProblem shape;
    std::int64_t repeats = 1; ///< a recurrent layer runs its nest once for each step and direction
};

struct Network {
    std::vector<NetworkLayer> layers; ///< at least one
    std::vector<std::string> warnings;
};

/// The shared workload parameters, with `workload` taking a Timeloop problem too.
[[nodiscard]] std::vector<Parameter> networkParameters();

[[nodiscard]] std::shared_ptr<const Network> loadNetwork(const RunSpec& spec, RunContext& context);

} // namespace accelscope::spatial
