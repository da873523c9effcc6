#pragma once

#include "core/workload/workload.h"

namespace accelscope::networks {

/// Tan and Le, ICML 2019, at 380 x 380, as graphcore/examples configures it: groups of 16 channels in place of
/// depthwise convolutions, an expansion of 4, and group normalisation.
[[nodiscard]] Workload efficientNetB4G16(std::int64_t batch);

} // namespace accelscope::networks
