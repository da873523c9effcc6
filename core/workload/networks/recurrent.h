#pragma once

#include "core/workload/workload.h"

namespace accelscope::networks {

/// `frames` of a spectrogram, 10 ms each.
[[nodiscard]] Workload deepSpeech2(std::int64_t batch, std::int64_t frames);

/// Source and target both have `tokens`. The decoder runs layer by layer, as when the target is known.
[[nodiscard]] Workload gnmt(std::int64_t batch, std::int64_t tokens);

} // namespace accelscope::networks
