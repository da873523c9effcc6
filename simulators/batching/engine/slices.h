#pragma once

#include "simulators/batching/engine/engine.h"

namespace accelscope::batching {

/// Gives what serveWithin gives for a policy with Policy::sliceSteps, on one-way layers. Its time grows with the
/// requests and not with their segments, since a request that has a lane keeps one until it ends.
[[nodiscard]] std::optional<Outcome> serveSlices(const System& system, const Requests& requests, std::int32_t slice,
                                                 double tailNs);

} // namespace accelscope::batching
