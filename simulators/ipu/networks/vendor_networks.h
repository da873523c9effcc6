#pragma once

#include "core/workload/workload.h"

// Classifiers for which Graphcore publishes throughput.
namespace accelscope::ipu {

/// Xie et al., CVPR 2017: 32 groups of 4 channels, at 224 x 224, with its normalisation folded in.
[[nodiscard]] Workload resNeXt101(std::int64_t batch);

/// Tan and Le, ICML 2019, at 380 x 380, as graphcore/examples configures it: groups of 16 channels in place of
/// depthwise convolutions, an expansion of 4, and group normalisation.
[[nodiscard]] Workload efficientNetB4G16(std::int64_t batch);

} // namespace accelscope::ipu
