#pragma once

#include "core/model/descriptor.h"

namespace accelscope::ipu {

[[nodiscard]] Descriptor makeDescriptor();
[[nodiscard]] std::vector<Parameter> declareParameters();

} // namespace accelscope::ipu
