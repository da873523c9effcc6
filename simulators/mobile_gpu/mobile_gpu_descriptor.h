#pragma once

#include "core/model/descriptor.h"

namespace accelscope::mobile_gpu {

[[nodiscard]] Descriptor makeDescriptor();
[[nodiscard]] std::vector<Parameter> declareParameters();

} // namespace accelscope::mobile_gpu
