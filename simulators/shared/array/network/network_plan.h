#pragma once

#include "core/workload/workload.h"
#include "simulators/shared/array/array_job.h"

#include <optional>

namespace accelscope::systolic {

/// A tensor that a layer reads from DRAM or writes to it, unless it stays on chip.
struct Transfer {
    std::int64_t bits = 0;
    std::int64_t roomBits = 0; ///< it stays on chip if activations have this much room
    bool isWrite = false;
};

struct ArrayStep {
    std::size_t layer = 0;
    std::size_t job = 0;            ///< an index into NetworkPlan::jobs
    std::int64_t inputRoomBits = 0; ///< as in Transfer
    std::int64_t filterRoomBits = 0;
    std::int64_t outputRoomBits = 0;
};

struct VectorStep {
    std::size_t op = 0;    ///< an index into NetworkPlan::vectorOperators
    std::size_t owner = 0; ///< the array step that comes before it, or the first
    std::int64_t operations = 0;
    std::int64_t fusedBits = 0; ///< that it takes straight from the layer before
    std::vector<Transfer> transfers;
};

/// All that can be worked out of a network before the hardware is known, so that a sweep does it once.
struct NetworkPlan {
    std::vector<ArrayJob> jobs; ///< each once, however many layers have it
    std::vector<ArrayStep> arraySteps;
    std::vector<VectorStep> vectorSteps; ///< none under SCALE-Sim's convention
    std::vector<std::string> vectorOperators;
    bool hasConnections = false;
    double footprintBytes = 0;
};

/// `sparsity` is that of all constant weights. Without it, each layer has its own.
[[nodiscard]] NetworkPlan planNetwork(const Workload& workload, Convention convention,
                                      std::optional<StructuredSparsity> sparsity = StructuredSparsity());

} // namespace accelscope::systolic
