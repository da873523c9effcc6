#pragma once

#include "core/model/input_file.h"
#include "core/workload/workload.h"
#include "simulators/spatial/timeloop/problem_reader.h"

#include <memory>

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
    double footprintBytes = 0;                ///< the least that it keeps in DRAM
    std::shared_ptr<const Workload> workload; ///< that connects the layers; null if they are a plain list
};

/// Throws InputError if the workload has no compute layer.
[[nodiscard]] Network loopNestsOf(const Workload& workload);

/// The layers that a layers.yaml lists, or else each `problem` of the file or folder, in the order of the files' names.
[[nodiscard]] Network timeloopNetwork(const InputFile& input);
/// Returns the largest batch that divides those of all layers.
[[nodiscard]] std::int64_t commonBatch(const Network& network);

} // namespace accelscope::spatial
