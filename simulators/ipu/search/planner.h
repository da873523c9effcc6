#pragma once

#include "simulators/ipu/model/step_time.h"

#include <memory>
#include <optional>

namespace accelscope {
class RunContext;
}

namespace accelscope::ipu {

constexpr std::int64_t maxIpus = 256;
constexpr std::int64_t maxAccumulation = 65536;
constexpr std::int64_t maxMicroBatch = 65536;

/// A design with some choices left open.
struct PlanRequest {
    Design design;
    bool choosesStages = false;
    bool choosesRecomputation = false;
    bool choosesPlacement = true;
    std::int64_t globalBatch = 0;          ///< above 0, accumulation is the least that reaches it
    std::vector<std::int64_t> stageLayers; ///< the user's own split, in compute layers; it fixes the stages
};

struct PipelinePlan {
    Design design;
    Split split;
};

/// The request's design on that many IPUs a replica, which must divide its IPUs.
[[nodiscard]] Design withStages(const PlanRequest& request, std::int64_t stages);

/// Why the request cannot be set up in any memory, and what to change; empty if it can. The functions below need that.
[[nodiscard]] std::string infeasibleReason(const NetworkProfile& network, const PlanRequest& request);

/// The plan with the highest throughput that fits; on a tie, with the fewest stages. Empty if none fits.
[[nodiscard]] std::optional<PipelinePlan> bestPlan(const System& system, const PlanRequest& request,
                                                   const RunContext& context);

/// The plan that comes nearest to fitting.
[[nodiscard]] PipelinePlan leanestPlan(const System& system, const PlanRequest& request);

/// The run's network at another micro-batch.
using ProfileSource = std::function<std::shared_ptr<const NetworkProfile>(std::int64_t microBatch)>;

/// Names the fullest IPU under `leanest`, its excess, and changes of the request that were tried and fit.
[[nodiscard]] std::string explainOutOfMemory(const System& system, const PlanRequest& request,
                                             const PipelinePlan& leanest, const ProfileSource& profileAt,
                                             const RunContext& context);

} // namespace accelscope::ipu
